import { load } from 'cheerio/slim';
import { NodeHtmlMarkdown } from 'node-html-markdown';
import { text, texts } from '../values.ts';
import { type ApiModule, define } from './define.ts';

const NOT_CONTENT = 'script, style, link, base, svg, template, noscript, meta:not([property], [name=description])';
const KEPT_ATTRIBUTES = new Set(
  'id class href src alt title aria-label name property content colspan rowspan'.split(' '),
);
const DROPPED_IF_EMPTY = 'div, span, p, i, b, em, strong, section, article, header, footer, nav, aside, head';

/** The page without what a model has no use for. */
export function slim(source: string): string {
  const $ = load(source, { xml: { xmlMode: false, decodeEntities: true, encodeEntities: 'utf8' } });
  $(NOT_CONTENT).remove();
  for (const parent of [...$.root(), ...$('*')]) {
    $(parent)
      .contents()
      .filter((_, { type }) => type === 'comment')
      .remove();
    if ('attribs' in parent)
      parent.attribs = Object.fromEntries(Object.entries(parent.attribs).filter(([name]) => KEPT_ATTRIBUTES.has(name)));
  }
  // Innermost first, since dropping a child may empty its parent.
  for (const element of [...$(DROPPED_IF_EMPTY)].reverse()) {
    if ($(element).children().length === 0 && $(element).text().trim() === '')
      $(element).replaceWith($(element).text());
  }
  return $.html()
    .replace(/<pre\b[\s\S]*?<\/pre>|\n\s*\n/g, (found) => (found.startsWith('<') ? found : '\n'))
    .trim();
}

export const toMarkdown = (source: string): string =>
  NodeHtmlMarkdown.translate(source.replace(/^\s*<!doctype[^>]*>/i, ''), { bulletMarker: '-' });

const slimmed = define({ html: text }, ({ html }) => slim(html));

export const html: ApiModule = {
  slim: slimmed,
  prune_to_content: slimmed,
  to_md: define({ html: text }, ({ html }) => toMarkdown(html)),
  select: define({ html: text, selectors: texts }, ({ html, selectors }) => {
    const $ = load(html);
    const wanted = selectors.filter((selector) => selector.trim()).join(', ');
    return [...$.root().find(wanted)].map((element) => ({
      tag: element.name,
      attrs: Object.keys(element.attribs).length > 0 ? element.attribs : undefined,
      text: $(element).text().trim() || undefined,
      inner_html: $(element).html()?.trim() || undefined,
    }));
  }),
};
