import { describe } from 'vitest';
import { gives, like, matching } from '../testing/agents.ts';

describe('on disk', () =>
  gives(
    [
      ['{ aip.path.exists("a"), aip.path.exists("a/b.txt/c"), aip.path.exists("no@pack/x") }', [true, false, false]],
      ['{ aip.path.is_file("a/b.txt"), aip.path.is_file("a"), aip.path.is_file("me@host") }', [true, false, true]],
      ['{ aip.path.is_dir("a"), aip.path.is_dir("a/b.txt"), aip.path.is_dir("demo@proof") }', [true, false, true]],
      ['aip.path.resolve("a/../new.txt")', matching(/^\/.*\/work\/new.txt$/)],
      ['aip.path.resolve("~/x")', matching(/\/home\/x$/)],
      ['aip.path.resolve("$tmp/x") == CTX.TMP_DIR .. "/x"', true],
      ['aip.path.resolve("a@b$workspace/x")', matching(/work\/.aipack\/support\/pack\/a\/b\/x$/)],
      ['aip.path.resolve("a@b$base/x")', matching(/home\/.aipack-base\/support\/pack\/a\/b\/x$/)],
      ['aip.path.resolve("no@pack/x")', /There is no pack no@pack/],
    ],
    { 'a/b.txt': '', 'me@host': '' },
  ));

describe('as text', () =>
  gives([
    ['aip.path.diff("a/b/c.txt", "a/d")', '../b/c.txt'],
    ['{ aip.path.diff("/a", "/a/"), aip.path.diff("a", "/b") }', ['', '']],
    ['aip.path.diff("~/.aipack-base/x", CTX.BASE_AIPACK_DIR)', 'x'],
    ['{ aip.path.parent("a/b/c"), aip.path.parent("c"), aip.path.parent("/") == nil }', ['a/b', '', true]],
    [String.raw`{ aip.path.split("a\\b//c.txt") }`, ['a/b', 'c.txt']],
    ['{ aip.path.split("c.txt") }', ['', 'c.txt']],
    [
      'aip.path.parse("a/b.tar.gz")',
      like({ dir: 'a', name: 'b.tar.gz', stem: 'b.tar', ext: 'gz', is_likely_text: false }),
    ],
    ['aip.path.parse(".env")', like({ dir: '', stem: '.env', ext: '', is_likely_text: true })],
    ['aip.path.parse(nil)', null],
    ['aip.path.join("a", "b", "c")', 'a/bc'],
    ['aip.path.join("a/", { "b", "c" })', 'a/b/c'],
    ['{ aip.path.join("a", "/b"), aip.path.join("", "b"), aip.path.join("a") }', ['/b', 'b', 'a']],
    ['aip.path.matches_glob("./src/(x)/.a.ts", "src/(x)/*.{ts,js}")', true],
    ['{ aip.path.matches_glob("a/b.md", "*.md"), aip.path.matches_glob("a", {}) }', [false, false]],
    ['aip.path.matches_glob("a/b.md", { "**/*.md", "!a/**" })', false],
    ['aip.path.matches_glob(nil, "*")', null],
    ['aip.path.sort_by_globs({ "z", "b.md", "a.md", "c.rs" }, { "*.rs", "*.md" })', ['c.rs', 'a.md', 'b.md', 'z']],
    [
      'aip.path.sort_by_globs({ { path = "a.md", n = 1 }, "b.md", "z" }, { "*.md", "a.*" }, { end_weighted = true, no_match_position = "start" })',
      ['z', 'b.md', { path: 'a.md', n: 1 }],
    ],
  ]));
