import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { desk, gives, like } from '../testing/agents.ts';

describe('json', () => {
  gives([
    [`aip.json.parse([[{ a: 'it\\'s', /* b */ "c": [1 2,], // d\n e: "//" }]])`, { a: "it's", c: [1, 2], e: '//' }],
    ['{ aip.json.parse(nil) == nil, aip.json.parse(" ") == nil, aip.json.parse("null") == nil }', [true, true, true]],
    ['aip.json.parse("[null]")[1] == null', true],
    [String.raw`aip.json.parse('{"a": 1,\n"b": [2')`, /this is not JSON: .* on line 2/],
    ['aip.json.parse(("["):rep(100000))', /nested deeper than 100 levels/],
    ['aip.json.parse("plain words")', /this is not JSON/],
    ['aip.json.parse("99999999999999999999")', /too large for Lua/],
    [String.raw`aip.json.parse_ndjson('1\r\n\n{"a":2}\n')`, [1, { a: 2 }]],
    [String.raw`aip.json.parse_ndjson('1\n{')`, /line 2: this is not JSON/],
    ['aip.json.parse_ndjson(nil)', null],
    [
      'aip.json.stringify({ b = {}, a = { 1, 2.0, null }, c = { 1, x = 2 } })',
      '{"a":[1,2.0,null],"b":[],"c":{"1":1,"x":2}}',
    ],
    [
      `aip.json.stringify(aip.json.parse('{"a":{},"b":[],"id":9007199254740993}'))`,
      '{"a":{},"b":[],"id":9007199254740993}',
    ],
    ['aip.json.stringify({ f = print })', /a function cannot leave Lua, and "f" holds one/],
    ['local t = {}; t.t = t; return aip.json.stringify(t)', /contains itself/],
    [String.raw`aip.json.stringify_to_line({ a = "x\ny" })`, '{"a":"x\\ny"}'],
    ['{ aip.json.stringify_to_line(nil), aip.json.stringify_pretty({}) }', ['null', '[]']],
    ['aip.json.stringify_pretty({ a = { 1 } })', '{\n  "a": [\n    1\n  ]\n}'],
  ]);

  test('any JSON comes back from Lua as it went in', async () => {
    const values = await fc.sample(fc.jsonValue({ stringUnit: 'binary' }), { seed: 6, numRuns: 300 });
    const texts = values.map((value) => JSON.stringify([value])).filter((json) => !/\d{16}/.test(json));
    const { outputs } = await desk().run({ Output: 'aip.json.stringify(aip.json.parse(input))' }, texts);
    expect(outputs.map((json) => JSON.parse(json))).toEqual(texts.map((json) => JSON.parse(json)));
  });
});

describe('toml and yaml', () =>
  gives([
    [
      String.raw`aip.toml.parse("a = 1\nday = 2025-01-06\n[b]\nc = ['x']")`,
      { a: 1, day: '2025-01-06', b: { c: ['x'] } },
    ],
    ['math.type(aip.toml.parse("a = 1.0").a)', 'float'],
    [String.raw`aip.toml.parse("a = 1\nb =")`, /on line 2/],
    ['aip.toml.stringify({ a = 1, b = 2.0, c = { d = "x" } })', 'a = 1\nb = 2.0\n\n[c]\nd = "x"\n'],
    ['aip.toml.stringify({ 1 })', /value must be a table, not a list/],
    [String.raw`aip.yaml.parse("a: 1\n---\n- no\n- ~")`, [{ a: 1 }, ['no', null]]],
    ['{ aip.yaml.parse(""), aip.yaml.parse(nil) == nil }', [[], true]],
    ['aip.yaml.parse("a: [")', /this is not YAML/],
    ['aip.yaml.stringify({ a = { 1, 2.0 }, b = "1" })', 'a:\n  - 1\n  - 2.0\nb: "1"\n'],
    ['aip.yaml.stringify_multi_docs({ { a = 1 }, { b = 2 } })', 'a: 1\n---\nb: 2\n'],
    ['aip.yaml.stringify_multi_docs({ a = 1 })', /documents must be a list/],
  ]));

describe('csv', () =>
  gives([
    [
      String.raw`aip.csv.parse('a,b\r\n1,"x,\n""y"""\n\n2')`,
      like({ headers: ['a', 'b'], rows: [['1', 'x,\n"y"'], ['2']] }),
    ],
    [
      String.raw`aip.csv.parse("# note\n a ; #b ", { delimiter = ";", comment = "#", trim_fields = true, has_header = false })`,
      like({ headers: [], rows: [['a', '#b']] }),
    ],
    ['aip.csv.parse("Full name", { header_labels = { name = "Full name" } }).headers', ['name']],
    ...['a;b\n1;x, y', 'a\tb\r1\tx, y', 'sep=|\r\na|b\r\n1|x, y', 'a, b\n1, "x, y"', '\na,b\n  \n1,"x, y"\n,\n'].map(
      (saved) => [`aip.csv.parse(${JSON.stringify(saved)})`, like({ headers: ['a', 'b'], rows: [['1', 'x, y']] })],
    ),
    [String.raw`aip.csv.parse('"a;b;c",d\n1;2;3,4').rows`, [['1;2;3', '4']]],
    [String.raw`aip.csv.parse("a,b\n,", { skip_empty_lines = false }).rows`, [['', '']]],
    ['aip.csv.parse("name;cost, net")', /could be split at "," or at ";"/],
    [String.raw`aip.csv.parse("Sales,\na,b\n1,2")`, /the first line, "Sales", names one column/],
    [String.raw`aip.csv.parse("a\n1,2", { has_header = true }).rows`, [['1', '2']]],
    [`aip.csv.parse('a,"b')`, /Quote Not Closed/],
    [`aip.csv.parse_row('a,"b,c",')`, ['a', 'b,c', '']],
    ['aip.csv.parse_row("")', []],
    [`aip.csv.values_to_row({ 'a"b', 1.5, true, null, { x = 1 } })`, '"a""b",1.5,true,,"{""x"":1}"'],
    ['aip.csv.values_to_row({ "" })', '""'],
    ['aip.csv.value_lists_to_rows({ { 1, 2 }, { "a;b" } }, { delimiter = ";" })', ['1;2', '"a;b"']],
    ['aip.csv.value_lists_to_rows({ 1 })', /lists\[1\] must be a list/],
  ]));

const F = '```';

describe('md', () =>
  gives([
    [`aip.md.outer_block_content_or_raw(" ${F}md\\na\\n${F}js\\nb\\n${F}\\n${F}\\n")`, `a\n${F}js\nb\n${F}\n`],
    [`aip.md.outer_block_content_or_raw("see\\n${F}\\na\\n${F}")`, `see\n${F}\na\n${F}`],
    [`aip.md.outer_block_content_or_raw("${F}\\nopen")`, `${F}\nopen`],
    [
      `aip.md.extract_blocks("${F}\\na\\n${F}\\n${F}js x\\nb\\n${F}\\n${F}open\\n")`,
      [like({ lang: '', content: 'a\n' }), like({ lang: 'js x' })],
    ],
    [`#aip.md.extract_blocks("${F}js\\na\\n${F}", "lua")`, 0],
    [
      `{ aip.md.extract_blocks("x\\n${F}js\\na\\n${F}\\ny\\n", { lang = "js", extrude = "content" }) }`,
      [[like({ content: 'a\n' })], 'x\ny\n'],
    ],
    [
      `{ aip.md.extract_meta("${F}toml\\n#!meta\\na = 1\\nb = 1\\n${F}\\nx\\n${F}yaml\\n#!meta\\nb: 2\\n${F}\\n${F}json\\n//!meta\\n{c: 3}\\n${F}\\n") }`,
      [{ a: 1, b: 2, c: 3 }, 'x'],
    ],
    [`{ aip.md.extract_meta("\uFEFF${F}toml\\r\\n#!meta\\r\\na = 1\\r\\n${F}\\r\\nx\\r\\n") }`, [{ a: 1 }, 'x']],
    ['{ aip.md.extract_meta("x") }', [{}, 'x']],
    ['select("#", aip.md.extract_meta(nil))', 2],
    [`aip.md.extract_meta("\\n${F}toml\\n#!meta\\na =\\n${F}")`, /the meta block on line 2/],
    [
      'aip.md.extract_refs("[`a`](#top) ![](i_(1).png) `[no](x)` [w](https://example.com \\"t\\")")',
      [
        like({ target: '#top', text: '`a`', inline: false, kind: 'Anchor' }),
        { _type: 'MdRef', target: 'i_(1).png', inline: true, kind: 'File' },
        like({ target: 'https://example.com', kind: 'Url' }),
      ],
    ],
    ['aip.md.extract_refs(nil)', []],
  ]));

describe('tag', () =>
  gives([
    [
      `{ aip.tag.extract([[1<A p="x>y" q=z>a<b></A>2<B/>3<AB>no</AB><A>open]], { "A", "B" }, { extrude = "content" }) }`,
      [
        [
          { tag: 'A', attrs: { p: 'x>y', q: 'z' }, content: 'a<b>' },
          { tag: 'B', content: '' },
        ],
        '123<AB>no</AB><A>open',
      ],
    ],
    ['aip.tag.extract_as_map("<a.b/><axb/><>", { "a.b", "" })', { 'a.b': { tag: 'a.b', content: '' } }],
    ['aip.tag.extract("none", "A")', []],
    ['aip.tag.extract_as_map("<A>1</A><A>2</A>", { "A", "B" })', { A: { tag: 'A', content: '2' } }],
    ['aip.tag.extract_as_multi_map("<A>1</A><A>2</A>", "A")', { A: [like({ content: '1' }), like({ content: '2' })] }],
    ['aip.tag.extract_as_multi_map("", "A", { extrude = "x" })', /options.extrude must be one of "content"/],
  ]));

describe('html', () =>
  gives([
    [
      `aip.html.slim('<div style="x" id="a"><script>1</script><!-- c --><p><i></i></p>é<b> </b>&lt;</div>')`,
      '<div id="a">é &lt;</div>',
    ],
    [`aip.html.prune_to_content('<style>a{}</style><img src="a" onload="b">')`, '<img src="a">'],
    [`aip.html.to_md('<h1>T</h1><ul><li><a href="/x">y</a></li></ul>')`, '# T\n\n- [y](/x)'],
    [String.raw`aip.html.slim("<pre>a\n\nb</pre>\n\n<p>c")`, '<pre>a\n\nb</pre>\n<p>c</p>'],
    ['aip.html.prune_to_content("")', ''],
    ['aip.html.to_md("")', ''],
    [
      `aip.html.select('<p class="a"> x <b>y</b></p><br>', { "p.a", "br" })`,
      [{ tag: 'p', attrs: { class: 'a' }, text: 'x y', inner_html: 'x <b>y</b>' }, { tag: 'br' }],
    ],
    ['aip.html.select("<p>", {})', []],
    ['aip.html.select("<p>", "p[")', /aip.html.select: /],
  ]));

describe('hbs', () =>
  gives([
    ['aip.hbs.render("{{#each l}}{{this}}<{{/each}}{{n}}", { l = { 1, "&" }, n = 6 / 2 })', '1<&<3.0'],
    ['aip.hbs.render("{{x}}")', ''],
    ['aip.hbs.render("{{#if x}}", {})', /aip.hbs.render: Handlebars: Parse error/],
  ]));
