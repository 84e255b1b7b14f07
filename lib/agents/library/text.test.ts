import { describe } from 'vitest';
import { gives } from '../testing/agents.ts';

describe('trimming', () =>
  gives([
    [String.raw`aip.text.trim("\u{3000} a b\u{85}\n")`, 'a b'],
    ['aip.text.trim_start("  a ")', 'a '],
    [String.raw`aip.text.trim_start("\u{A0}\n")`, ''],
    ['aip.text.trim_end("  a ")', '  a'],
    ['aip.text.trim_end("  ")', ''],
    ['aip.text.trim(nil)', null],
    ['aip.text.trim(null)', /aip.text.trim: content must be a string, not null/],
    ['aip.text.trim(3)', /must be a string, not a number/],
    ['aip.text.trim((" aé"):sub(1, 3))', 'a\uFFFD'],
  ]));

describe('splitting', () =>
  gives([
    ['{ aip.text.split_first("a==b==c", "==") }', ['a', 'b==c']],
    ['{ aip.text.split_last("a==b==c", "==") }', ['a==b', 'c']],
    ['{ aip.text.split_first("a", "=") }', ['a']],
    ['{ aip.text.split_last("a=", "=") }', ['a', '']],
    [String.raw`{ aip.text.split_first_line("a--\n--\nb\n--\nc", "--") }`, ['a--', 'b\n--\nc']],
    [String.raw`{ aip.text.split_last_line("a\r\n--\r\nb\r\n--", "--") }`, ['a\r\n--\r\nb', '']],
    ['{ aip.text.split_last_line("", "--") }', ['']],
    ['aip.text.remove_last_line("a")', ''],
    ['{ aip.text.split_first_line("a -- b", "--") }', ['a -- b']],
    [String.raw`aip.text.remove_first_line("a\nb\n")`, 'b\n'],
    ['aip.text.remove_first_line("a")', ''],
    [String.raw`aip.text.remove_last_line("a\nb")`, 'a'],
    [String.raw`aip.text.remove_first_lines("a\nb\nc", 2)`, 'c'],
    [String.raw`aip.text.remove_last_lines("a\nb\nc", 0)`, 'a\nb\nc'],
    [String.raw`aip.text.remove_last_lines("a\nb\nc", 5)`, ''],
    ['aip.text.remove_first_lines("a", -1)', /lines must be at least 0/],
    [
      String.raw`{ aip.text.extract_line_blocks("> a\n> b\nx\n> c", { starts_with = ">", extrude = "content" }) }`,
      [['> a\n> b\n', '> c\n'], 'x\n'],
    ],
    [
      String.raw`{ aip.text.extract_line_blocks("> a\nx\n> c\n", { starts_with = ">", first = 1, extrude = "content" }) }`,
      [['> a\n'], 'x\n> c\n'],
    ],
    ['aip.text.extract_line_blocks("a", {})', /options.starts_with must be a string, not nil/],
  ]));

describe('shaping', () =>
  gives([
    ['aip.text.ensure("a.md", { prefix = "./", suffix = ".md" })', './a.md'],
    ['aip.text.ensure("a", {})', 'a'],
    [String.raw`aip.text.ensure_single_trailing_newline("a\n\n\n")`, 'a\n'],
    [String.raw`aip.text.ensure_single_ending_newline("a\r\nb")`, 'a\r\nb\r\n'],
    ['aip.text.ensure_single_ending_newline("")', '\n'],
    ['aip.text.truncate("😀😀😀😀😀", 4, "..")', '😀😀..'],
    ['aip.text.truncate("abcd", 4, "..")', 'abcd'],
    ['aip.text.truncate("abcd", 1, "...")', '.'],
    ['aip.text.format_size(777)', '   777 B '],
    ['aip.text.format_size(8777)', '  8.78 KB'],
    ['aip.text.format_size(999999)', '  1.00 MB'],
    ['aip.text.format_size(500, "KB")', '  0.50 KB'],
    ['aip.text.format_size(0, { trim = true })', '0 B'],
    ['aip.text.format_size(nil)', null],
    [String.raw`aip.text.replace_markers("a\n// <<START>>\nold\n// <<END>>\nb", { "$& new" })`, 'a\n$& new\nb'],
    [String.raw`aip.text.replace_markers("<<START>>\n<<END>>", { { content = "x" } })`, 'x'],
    [String.raw`aip.text.replace_markers("<<START>>\n<<END>>", {})`, /has 1 marked sections, and 0 were given/],
    ['aip.text.replace_markers("<<START>>", { "x" })', /has no <<END>>/],
    ['aip.text.escape_decode("&lt;a&gt; &amp;amp; ?x&copy=1")', '<a> &amp; ?x&copy=1'],
    ['aip.text.escape_decode("&#x1F600; &nothing;")', '😀 &nothing;'],
    ['aip.text.ensure_single_trailing_newline(nil)', null],
    ['aip.text.escape_decode_if_needed("a &amp; b")', 'a &amp; b'],
    ['aip.text.escape_decode_if_needed("&lt; &amp;")', '< &'],
    ['aip.code.comment_line("lua", "x")', '-- x'],
    ['aip.code.comment_line(" HTML", "x")', '<!-- x -->'],
    ['aip.code.comment_line("constructor", "x")', '// x'],
  ]));
