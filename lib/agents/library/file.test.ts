import { chmodSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { desk, gives, like, matching } from '../testing/agents.ts';
import { countedAs, declaring, zipOf } from '../testing/archives.ts';

const paths = (call) => `local found = {}; for i, file in ipairs(${call}) do found[i] = file.path end; return found`;
const after = (call, name = 'a.txt') => `${call}; return aip.file.load("${name}").content`;

describe('reading', () =>
  gives(
    [
      [
        'aip.file.load("src/b.ts")',
        like({ _type: 'FileRecord', path: 'src/b.ts', dir: 'src', stem: 'b', ext: 'ts', size: 2, content: 'bb' }),
      ],
      ['aip.file.load("b.ts", { base_dir = "src" })', like({ path: 'b.ts', content: 'bb' })],
      ['aip.file.load("a.txt").content', '\uFEFFé\0\r\nxy\n'],
      ['aip.file.load("none.txt")', /aip.file.load: there is no file .*none.txt/],
      ['aip.file.load("src")', /is a folder/],
      ['aip.file.load("latin.txt")', /latin.txt is not UTF-8/],
      ['{ aip.file.exists("src"), aip.file.exists("none") }', [true, false]],
      ['aip.file.info("src/b.ts")', like({ _type: 'FileInfo', size: 2, mtime: expect.closeTo(Date.now() * 1000, -9) })],
      ['aip.file.info("src")', null],
      [paths('aip.file.list("**/*.ts")'), ['src/(shop)/[id]/c.ts', 'src/.hidden.ts', 'src/b.ts']],
      [paths('aip.file.list({ "src/**", "./src/.h*", "!**/c.ts" })'), ['src/b.ts', 'src/.hidden.ts']],
      [paths('aip.file.list("src/(shop)/[id]/*.{ts,js}")'), ['src/(shop)/[id]/c.ts']],
      [paths('aip.file.list("**/node_modules/*.ts")'), ['node_modules/d.ts']],
      [paths('aip.file.list("b.*", { base_dir = "src" })'), ['b.ts']],
      [paths('aip.file.list("src/b.ts", { absolute = true })'), [matching(/^\/.*work\/src\/b.ts$/)]],
      [paths('aip.file.list("demo@proof/*.aip")'), [matching(/packs\/demo\/proof\/main.aip$/)]],
      ['aip.file.list("none/**")', []],
      ['aip.file.list_load("src/b*")', [like({ path: 'src/b.ts', content: 'bb' })]],
      ['aip.file.list_load("*.txt")', /latin.txt is not UTF-8/],
      ['{ aip.file.first("*.txt").path, aip.file.first("*.none") == nil }', ['a.txt', true]],
      ['aip.file.stats("src/**")', like({ total_size: 3, number_of_files: 3 })],
      [
        'aip.file.stats("*.none")',
        { total_size: 0, number_of_files: 0, ctime_first: 0, ctime_last: 0, mtime_first: 0, mtime_last: 0 },
      ],
      ['aip.file.stats(nil)', null],
      [
        'aip.file.line_spans("a.txt")',
        [
          [0, 6],
          [8, 10],
        ],
      ],
      ['aip.file.line_spans("src/.hidden.ts")', []],
      ['{ aip.file.read_span("a.txt", 8, 10), aip.file.read_span("a.txt", 2, 2) }', ['xy', '']],
      ['aip.file.read_span("a.txt", 8, 99)', /ends before byte 99/],
      ['aip.file.read_span("a.txt", 3, 4)', /is not UTF-8/],
    ],
    {
      'a.txt': '\uFEFFé\0\r\nxy\n',
      'latin.txt': Buffer.from([0xe9]),
      'src/b.ts': 'bb',
      'src/.hidden.ts': '',
      'src/.DS_Store': '',
      'src/(shop)/[id]/c.ts': 'c',
      'node_modules/d.ts': '',
    },
  ));

const block = (search, replace) => `<<<<<<< SEARCH\n${search}\n=======\n${replace}\n>>>>>>> REPLACE\n`;

describe('writing', () => {
  gives(
    [
      ['aip.file.save("new/b.txt", "é")', like({ path: matching(/^\/.*work\/new\/b.txt$/), size: 2 })],
      [
        after(String.raw`aip.file.save("a.txt", " x \n\n", { trim_start = true, single_trailing_newline = true })`),
        'x \n',
      ],
      [after('aip.file.save("a.txt", " x ", { trim_end = true })'), ' x'],
      ['aip.file.save("~/.aipack-base/x", "").path', '~/.aipack-base/x'],
      ['#aip.file.load(aip.file.save("big", ("é"):rep(100000)).path).content', 200_000],
      ['aip.file.save("a.txt", nil)', /content must be a string, not nil/],
      ['aip.file.save("dir", "")', /is a folder/],
      [after('aip.file.append("a.txt", 3)'), 'one\r\ntwo\r\n3'],
      ['aip.file.append("new/b.txt", "x").size', 1],
      ['{ aip.file.ensure_dir("x/y"), aip.file.ensure_dir("x/y") }', [true, false]],
      ['aip.file.ensure_dir("a.txt")', /is a file/],
      [
        after('aip.file.ensure_exists("n", "x"); aip.file.ensure_exists("n", "y", { content_when_empty = true })', 'n'),
        'x',
      ],
      [after('aip.file.ensure_exists("dir/blank", "y", { content_when_empty = true })', 'dir/blank'), 'y'],
      [
        '{ aip.file.delete("a.txt"), aip.file.delete("a.txt"), aip.file.first(".aipack/.trash/*/a.txt").size }',
        [true, false, 10],
      ],
      ['aip.file.delete("dir")', /is a folder/],
      ['aip.file.delete(aip.file.save("~/.aipack-base/x", "").path)', /cannot remove/],
      ['{ aip.file.copy("a.txt", "new/b").size, aip.file.exists("a.txt") }', [10, true]],
      ['aip.file.copy("a.txt", "dir/blank")', /already exists/],
      ['{ aip.file.move("a.txt", "dir/blank", { overwrite = true }).size, aip.file.exists("a.txt") }', [10, false]],
      ['aip.file.copy("dir", "b")', /copy: dir is a folder/],
      ['aip.file.move("none", "b")', /there is no file/],
      [after(`aip.file.save_changes("a.txt", [[${block('one\ntwo', '$&\n2')}]])`), '$&\r\n2\r\n'],
      [
        `select(2, aip.file.save_changes("a.txt", [[${block('one', '1')}\n${block('nine', '9')}]]))`,
        { changed_count: 1, failed_changes: [like({ search: 'nine', replace: '9' })] },
      ],
      [after('aip.file.save_changes("a.txt", "whole")'), 'whole'],
      [`aip.file.save_changes("a.txt", [[${block('one', '1')}stray]])`, /line 6 of the changes is outside/],
    ],
    { 'a.txt': 'one\r\ntwo\r\n', 'dir/blank': ' \n' },
  );

  test.for([
    ['aip.file.ensure_exists("new", "head "); aip.file.append("new", "done ")', 'new', 'head done done done '],
    [`aip.file.save_changes("a", [[${block(']] .. input .. [[\n', 'done')}]])`, 'a', 'done\ndone\ndone\n'],
    [
      `aip.udiffx.apply_file_changes('<FILE_CHANGES><FILE_PATCH file_path="a">-' .. input .. '\\n+done</FILE_PATCH></FILE_CHANGES>')`,
      'a',
      'done\ndone\ndone\n',
    ],
  ])('inputs that run at once lose no edit: %s', async ([Output, name, expected]) => {
    const { run, read } = desk({ a: '1\n2\n3\n' });
    await run({ Options: 'input_concurrency = 3', Output }, ['1', '2', '3']);
    expect(read(name)).toBe(expected);
  });

  test('saving keeps permissions and symlinks, and leaves nothing else behind', async () => {
    const { dir, lua, read } = desk({ 'bin/run.sh': 'old' });
    chmodSync(path.join(dir, 'bin/run.sh'), 0o775);
    symlinkSync('bin/run.sh', path.join(dir, 'link'));
    await lua('aip.file.save("link", "new")');
    expect(read('bin/run.sh')).toBe('new');
    expect(statSync(path.join(dir, 'bin/run.sh')).mode & 0o777).toBe(0o775);
    expect(readdirSync(path.join(dir, 'bin'))).toEqual(['run.sh']);
  });

  test.for([
    'aip.file.save("../home/x", "")',
    'aip.file.save("../home/fake.aipack-base/x", "")',
    'aip.file.save("out/x", "")',
    'aip.file.save("dangling", "")',
    'aip.file.append("out/x", "")',
    'aip.file.ensure_dir("out/x")',
    'aip.file.ensure_exists("out/x")',
    'aip.file.copy("a.html", "../home/x")',
    'aip.file.move("a.html", "out/x")',
    'aip.file.delete("out/x")',
    'aip.file.save_html_to_md("a.html", "out/x")',
    'aip.file.append_csv_row("out/x", {})',
    'aip.zip.create(".", "out/x")',
  ])('%s stays in the workspace', async (code) => {
    const { dir, home, lua } = desk({ 'a.html': '' });
    symlinkSync(home, path.join(dir, 'out'));
    symlinkSync(path.join(home, 'x'), path.join(dir, 'dangling'));
    await expect(lua(code)).rejects.toThrow(/cannot (write to|remove)/);
    expect(readdirSync(home)).toEqual([]);
  });
});

describe('data', () =>
  gives(
    [
      ['aip.file.load_json("a.json")', { a: 1 }],
      ['aip.file.load_json("empty")', null],
      ['aip.file.load_json("a.toml")', /a.toml: this is not JSON/],
      ['{ aip.file.load_toml("a.toml"), aip.file.load_toml("empty") }', [{ a: 1 }, {}]],
      ['{ aip.file.load_yaml("a.yaml"), aip.file.load_yaml("empty") }', [[{ a: 1 }], []]],
      [
        'aip.file.append_json_line("l", { a = {} }); aip.file.append_json_lines("l", { 1, "x" }); return aip.file.load_ndjson("l")',
        [{ a: [] }, 1, 'x'],
      ],
      ['aip.file.append_json_line("a.json", 2); return aip.file.load_ndjson("a.json")', [{ a: 1 }, 2]],
      [after('aip.file.append_csv_row("open.csv", { 3, "4,5" })', 'open.csv'), 'a;b\n1;é\n3;"4,5"\n'],
      ['aip.file.append_json_lines("l", "x")', /values must be a list/],
      ['aip.file.load_csv("empty")', like({ headers: [], rows: [] })],
      ['aip.file.csv_row_spans("empty")', []],
      [after('aip.file.save_records_as_csv("b", {}, { "a" })', 'b'), 'a\n'],
      ['aip.file.append_csv_rows("b", {}).size', 0],
      ['aip.file.load_ndjson("empty")', []],
      ['aip.file.load_csv("a.csv")', like({ headers: ['id', 'note'], rows: [['1', 'x\ny']] })],
      ['{ aip.file.load_csv_headers("a.csv"), aip.file.load_csv_headers("empty") }', [['id', 'note'], []]],
      [
        'aip.file.csv_row_spans("a.csv")',
        [
          [0, 10],
          [12, 19],
        ],
      ],
      [
        after(
          'aip.file.save_as_csv("b", { headers = { "a" }, rows = { { 1 } } }, { header_labels = { a = "A" } })',
          'b',
        ),
        'A\n1\n',
      ],
      [
        after('aip.file.save_as_csv("b", { { "a" }, { 1 } }, { has_header = true, skip_header_row = true })', 'b'),
        '1\n',
      ],
      [
        after('aip.file.save_records_as_csv("b", { { a = 1 }, { b = "x,y" } }, { "a", "b" })', 'b'),
        'a,b\n1,\n,"x,y"\n',
      ],
      [after('aip.file.append_csv_row("b", { "=1+1", -2, "-3.5" })', 'b'), "'=1+1,-2,-3.5\n"],
      [after('aip.file.append_csv_rows("b", { { "=1" }, { 2 } }, { escape_formulas = false })', 'b'), '=1\n2\n'],
      [
        `aip.file.save_as_csv("b", { { "=1", "'@x", "'y" } }); return aip.file.load_csv_headers("b")`,
        ['=1', "'@x", "'y"],
      ],
    ],
    {
      'a.json': '\uFEFF{"a": 1} // one',
      'a.toml': 'a = 1',
      'a.yaml': 'a: 1',
      'a.csv': '\uFEFFid,note\r\n1,"x\ny"\r\n',
      'open.csv': 'a;b\n1;é',
      empty: '',
    },
  ));

const DOCX = zipOf({
  'word/document.xml': `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>
    <w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Bold</w:t></w:r></w:p></w:body></w:document>`,
});

describe('documents', () =>
  gives(
    [
      ['#aip.file.load_md_sections("a.md")', 4],
      [
        'aip.file.load_md_sections("a.md", "# One")',
        [
          like({
            content: '~\n## Sub\n```\n# no\n```\n',
            heading_raw: '# One\n',
            heading_content: '# One',
            heading_level: 1,
            heading_name: 'One',
          }),
        ],
      ],
      ['aip.file.load_md_sections("a.md", { "", "## One" })', [like({ content: 'intro\n', heading_level: 0 })]],
      ['aip.file.load_md_sections("a.md", "One")', /is not a heading/],
      [
        'aip.file.load_md_split_first("a.md")',
        { before: 'intro\n', first: like({ content: '~\n' }), after: matching(/^## Sub/) },
      ],
      ['aip.file.load_md_split_first("d/a.html").first', null],
      ['aip.file.load_html_as_slim("d/a.html")', '<h1>T</h1>'],
      ['aip.file.load_html_as_md("d/a.html")', '# T'],
      [after('aip.file.save_html_to_md("d/a.html")', 'd/a.md'), '# T'],
      ['aip.file.save_html_to_md("d/a.html", { base_dir = "e", suffix = "-x" }).path', matching(/work\/e\/a-x.md$/)],
      ['aip.file.save_html_to_slim("d/a.html").name', 'a-slim.html'],
      ['aip.file.save_html_to_slim("d/a.html", { file_name = "b.htm" }).name', 'b.htm'],
      ['aip.file.load_html_as_slim("none.html")', /there is no file/],
      ['aip.file.load_html_as_md("d")', /is a folder/],
      ['aip.file.save_docx_to_md("a.docx", { suffix = "-x" }).name', 'a-x.md'],
      ['aip.file.load_docx_as_md("a.docx")', '**Bold**'],
      ['aip.file.load_docx_as_md("bomb.docx")', /the limit of 512 MiB/],
      ['aip.file.load_docx_as_md("a.md")', /is not a Word document/],
      [after('aip.file.save_docx_to_md("a.docx", "b.md")', 'b.md'), '**Bold**'],
    ],
    {
      'a.md': 'intro\n# One\n~\n## Sub\n```\n# no\n```\n# Two\n',
      'd/a.html': '<script>1</script><h1>T</h1>',
      'a.docx': DOCX,
      'bomb.docx': declaring(Buffer.from(DOCX), 'size', 2 ** 30),
    },
  ));

describe('zip', () => {
  gives(
    [
      ['aip.zip.list(aip.zip.create("d").path)', ['a.md', 'sub/é.txt']],
      ['aip.zip.list(aip.zip.create("d", "x.zip", { globs = { "*.md" } }).path)', ['a.md']],
      ['aip.zip.create("none")', /there is no folder/],
      [paths('aip.zip.extract(aip.zip.create("d", "x.zip").path)'), ['x/a.md', 'x/sub/é.txt']],
      [
        'aip.zip.create("d"); return { aip.zip.read_text("d.zip", "a.md"), aip.zip.read_text("d.zip", "b") == nil }',
        ['A', true],
      ],
      ['aip.zip.list("d/a.md")', /is not a ZIP archive/],
      ['aip.zip.extract("overlap.zip")', /overlaps other data/],
      ['aip.zip.list("many.zip")', /the limit of 50,000 files/],
    ],
    {
      'd/a.md': 'A',
      'd/sub/é.txt': 'B',
      'overlap.zip': declaring(zipOf({ a: '' }), 'compressedSize', 2 ** 30),
      'many.zip': countedAs(zipOf({ a: '' }), 60_000),
    },
  );

  test.for(['../stray', '..\\stray', 'link/stray'])('an archive with %s is not unpacked at all', async (name) => {
    const { dir, lua } = desk({ 'a.zip': zipOf({ first: '', [name]: '' }), 'out/keep': '' });
    symlinkSync(dir, path.join(dir, 'out/link'));
    await expect(lua('aip.zip.extract("a.zip", "out")')).rejects.toThrow(/would land outside/);
    expect(readdirSync(path.join(dir, 'out'))).toEqual(['keep', 'link']);
    expect(readdirSync(dir)).not.toContain('stray');
  });
});

describe('udiffx', () => {
  const applying = (directives) =>
    `aip.udiffx.apply_file_changes([[x<FILE_CHANGES>${directives}</FILE_CHANGES>y]], "d", { extrude = "content" })`;
  const patch = (hunks) => applying(`<FILE_PATCH file_path="a">\n${hunks}\n</FILE_PATCH>`);
  gives(
    [
      [after(patch('--- a\n+++ a\n@@ -1 +1 @@\n one\n-two\n+2\n@@\n-two\n+22'), 'd/a'), '  one\r\n2\r\n22'],
      [
        `local r = ${patch('@@\n-two\n+2\n@@\n-nine')}; return { r.items[1].error_hunks, aip.file.info("d/a").size }`,
        [[like({ hunk_body: '-nine' })], 15],
      ],
      [
        after(
          applying(
            '<FILE_NEW file_path="n">\n```js\n1\n```\n</FILE_NEW><FILE_APPEND file_path="n">\n2\n</FILE_APPEND>',
          ),
          'd/n',
        ),
        '1\n2\n',
      ],
      [
        `{ ${applying('<FILE_COPY from_path="a" to_path="b"/><FILE_RENAME from_path="b" to_path="c"/><FILE_DELETE file_path="c"/><FILE_DELETE file_path="b"/>')} }`,
        [like({ success: false, total_count: 4, success_count: 3, fail_count: 1 }), 'xy'],
      ],
      [
        `${applying('<FILE_NEW file_path="../x"></FILE_NEW>')}.items`,
        [like({ kind: 'New', success: false, error_msg: matching(/is outside/) })],
      ],
      ['aip.udiffx.apply_file_changes("nothing")', like({ success: true, total_count: 0 })],
      ['aip.udiffx.apply_file_changes(aip.udiffx.file_changes_instruction()).total_count', 6],
      ['aip.udiffx.load_files_context("d/*")', '<FILE_CONTENT path="d/a">\n  one\r\ntwo\r\ntwo\n</FILE_CONTENT>\n'],
      ['aip.udiffx.load_files_context("none")', null],
    ],
    { 'd/a': '  one\r\ntwo\r\ntwo' },
  );
});
