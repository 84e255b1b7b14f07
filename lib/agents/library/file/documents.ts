import path from 'node:path';
import * as z from 'zod';
import { fail, messageOf, reading } from '../../errors.ts';
import { joinLines, type MarkdownLine, scanFences } from '../../syntax/fences.ts';
import { flag, settings, text, texts } from '../../values.ts';
import { readSource } from '../../workspace/file-info.ts';
import { type ApiFunction, type ApiModule, define } from '../define.ts';
import { parsed, save } from './access.ts';

interface Section {
  /** 0 for what comes before the first heading. */
  level: number;
  name: string;
  heading: string;
  body: MarkdownLine[];
}

function headingOf(line: string): Pick<Section, 'level' | 'name'> | undefined {
  const [, marks, name = ''] = /^(#{1,6})[ \t]+(.*)/.exec(line) ?? [];
  return marks ? { level: marks.length, name: name.trim() } : undefined;
}

/** The first is the preamble, even if it is empty. */
function sectionsOf(markdown: string): Section[] {
  const sections: Section[] = [{ level: 0, name: '', heading: '', body: [] }];
  for (const line of scanFences(markdown)) {
    const heading = line.role === 'text' && headingOf(line.text);
    if (heading) sections.push({ ...heading, heading: line.text, body: [] });
    else sections.at(-1)?.body.push(line);
  }
  return sections;
}

const textOf = (sections: readonly Section[]): string =>
  sections.map(({ heading, body }) => heading + joinLines(body)).join('');

const shown = ({ level, name, heading, body }: Section, subsections: readonly Section[] = []): object => ({
  _type: 'MdSection',
  content: joinLines(body) + textOf(subsections),
  heading_raw: heading,
  heading_content: heading.trimEnd(),
  heading_level: level,
  heading_name: name,
});

function chosenSections(sections: readonly Section[], headings: readonly string[]): object[] {
  const wanted = headings.map((heading) =>
    heading.trim()
      ? (headingOf(heading.trim()) ?? fail(`"${heading}" is not a heading such as "## Use"`))
      : { level: 0, name: '' },
  );
  return sections.flatMap((section, index) => {
    if (!wanted.some(({ level, name }) => level === section.level && name === section.name)) return [];
    const later = section.level === 0 ? [] : sections.slice(index + 1);
    const end = later.findIndex(({ level }) => level <= section.level);
    return [shown(section, end < 0 ? later : later.slice(0, end))];
  });
}

const html = () => import('../html.ts');
const htmlAsSlim = async (file: string): Promise<string> => (await html()).slim(await readSource(file));
const htmlAsMarkdown = async (file: string, isSlimmed = true): Promise<string> =>
  (await html()).toMarkdown(await (isSlimmed ? htmlAsSlim(file) : readSource(file)));

async function docxAsMarkdown(file: string): Promise<string> {
  const { loadArchive, readArchive } = await import('../../workspace/archive.ts');
  const [{ default: mammoth }, buffer] = await Promise.all([import('mammoth'), loadArchive(file)]);
  // A Word document is a ZIP archive, which mammoth would unpack with no limit.
  for (const entry of reading(`${file} is not a Word document that can be read`, () => readArchive(buffer, 'it')))
    entry.read();
  const { value } = await mammoth
    .convertToHtml({ buffer })
    .catch((error) => fail(`${file} is not a Word document: ${messageOf(error)}`));
  return (await html()).toMarkdown(value);
}

const destination = z.union([
  text,
  settings({ base_dir: text.nullish(), file_name: text.nullish(), suffix: text.nullish() }),
]);

const converter = (convert: (file: string) => Promise<string>, extension: string, usualSuffix = ''): ApiFunction =>
  define({ source: text, dest: destination }, async ({ source, dest }, { workspace }) => {
    const file = workspace.resolve(source);
    const content = await convert(file);
    if (typeof dest === 'string') return save(workspace, dest, content);
    const dir = dest.base_dir ? workspace.resolve(dest.base_dir) : path.dirname(file);
    const suffix = dest.suffix ?? (dir === path.dirname(file) ? usualSuffix : '');
    return save(workspace, path.join(dir, dest.file_name ?? path.parse(file).name + suffix + extension), content);
  });

export const documents: ApiModule = {
  load_md_sections: define({ path: text, headings: texts.nullish() }, ({ path, headings }, { workspace }) =>
    parsed(workspace, path, (markdown) => {
      const sections = sectionsOf(markdown).filter((section) => textOf([section]) !== '');
      return headings?.length ? chosenSections(sections, headings) : sections.map((section) => shown(section));
    }),
  ),
  load_md_split_first: define({ path: text }, ({ path }, { workspace }) =>
    parsed(workspace, path, (markdown) => {
      const sections = sectionsOf(markdown);
      return {
        before: textOf(sections.slice(0, 1)),
        first: sections[1] && shown(sections[1]),
        after: textOf(sections.slice(2)),
      };
    }),
  ),
  load_html_as_slim: define({ path: text }, ({ path }, { workspace }) => htmlAsSlim(workspace.resolve(path))),
  load_html_as_md: define({ path: text, options: settings({ trim: flag }) }, ({ path, options }, { workspace }) =>
    htmlAsMarkdown(workspace.resolve(path), options.trim ?? true),
  ),
  load_docx_as_md: define({ path: text }, ({ path }, { workspace }) => docxAsMarkdown(workspace.resolve(path))),
  save_html_to_slim: converter(htmlAsSlim, '.html', '-slim'),
  save_html_to_md: converter(htmlAsMarkdown, '.md'),
  save_docx_to_md: converter(docxAsMarkdown, '.md'),
};
