import { readdirSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { Halt } from '../errors.ts';
import { desk, gives, matching } from '../testing/agents.ts';

describe('globals', () =>
  gives([
    [
      '{ _VERSION, debug == nil, utils == aip, aip.none == nil, aip.file.none == nil }',
      ['Lua 5.4', true, true, true, true],
    ],
    ['{ null == Null, null == NULL, null and true, tostring(null) }', [true, true, true, 'null']],
    [
      '{ is_null(nil), is_null(null), is_null(false), is_not_null(null), is_not_null(0) }',
      [true, true, false, false, true],
    ],
    ['{ nil_if_null(null) == nil, nil_if_null(false) }', [true, false]],
    ['{ value_or(nil, null, false, 1), value_or(nil, null) == null, value_or() == nil }', [false, true, true]],
    [
      '{ is_table({}), is_table(null), is_list({ 1 }), is_list({}), is_object({}), is_object({ 1 }), is_object("") }',
      [true, false, true, false, true, false, false],
    ],
    [
      '{ list = { 1, named = 2 }, empty = {}, born = aip.json.parse("[]"), sparse = { [5] = 1 } }',
      { list: [1], empty: {}, born: [], sparse: { 5: 1 } },
    ],
    ['options = nil; return options', null],
    ['{ aip.none == nil, aip.text.none == nil, aip.text.toString == nil, aip[{}] == nil }', [true, true, true, true]],
    ['return print', /Output, input #1: a function cannot leave Lua/],
    ['local function f() return 1 + f() end; return f()', /stack overflow/],
  ]));

test('values cross between stages unchanged', async () => {
  const values = String.raw`{ 3.0, math.maxinteger, "a\0b", "\xff\xfe", "😀", ("x"):rep(1e6) }`;
  const Output = `for i, value in ipairs(${values}) do assert(value == data[i] and tostring(value) == tostring(data[i]), i) end; return #data`;
  expect((await desk().run({ Data: values, Output })).outputs).toEqual([6]);
});

test('each stage has a state of its own', async () => {
  const code =
    'local before = { seen, string.seen, aip.text.seen }; _G.seen, string.seen, aip.text.seen = 1, 1, 1; return #before';
  expect((await desk().run({ Output: code }, ['a', 'b', 'c'])).outputs).toEqual([0, 0, 0]);
});

test('print gives a line for each argument, and dumps tables', async () => {
  const { lua, printed } = desk();
  await lua('print("a", nil, { b = 1 }); io.write("x", 1); os.execute("echo y")');
  expect(printed()).toBe('a\nnil\n{\n  b = 1\n}\nx1y\n');
});

describe('a call that waits works anywhere', () =>
  gives(
    [
      ['("a b"):gsub("%a", function(name) return name == "a" and aip.file.load(name).content end)', 'long b'],
      [
        'local t = { "a", "b", "a" }; table.sort(t, function(x, y) return #aip.file.load(x).content < #aip.file.load(y).content end); return t',
        ['b', 'a', 'a'],
      ],
      [
        'local all = {}; for text in coroutine.wrap(function() for _, name in ipairs({ "a", "b" }) do coroutine.yield(aip.file.load(name).content) end end) do all[#all + 1] = text end; return all',
        ['long', 'x'],
      ],
      [
        'local co = coroutine.create(function(n) return coroutine.yield(n + 1) * 2 end); return { select(2, coroutine.resume(co, 1)), coroutine.resume(co, 5) }',
        [2, true, 10],
      ],
      ['{ pcall(aip.file.load, "none") }', [false, matching(/aip.file.load: there is no file/)]],
      ['tostring(setmetatable({}, { __tostring = function() return aip.yaml.stringify(1) end }))', '1\n'],
      [
        '{ require("m.top").text, require("m.top") == require("m.top"), (require("pkg")), dofile("lua/pkg/init.lua") }',
        ['long', true, 'Output, false', 'Output, false'],
      ],
      ['require("none")', /module 'none' not found. There is no lua\/none.lua/],
      ['\nrequire("broken")', /^test.aip:4: Output, input #1: lua\/broken.lua:2: attempt to index/],
      ['coroutine.yield()', /outside a coroutine/],
    ],
    {
      a: 'long',
      b: 'x',
      'lua/m/top.lua': '\uFEFFreturn { text = aip.file.load("a").content }',
      'lua/pkg/init.lua': 'return CTX.STAGE .. ", " .. tostring(options ~= nil)',
      'lua/broken.lua': 'local t\nreturn t.x',
    },
  ));

describe('io and os', () =>
  gives(
    [
      ['{ io.open("a"):read("l", "L", "n", "n", 2, "a", "a", "l") }', ['one', 'two\n', 12, 0.5, ' r', 'est', '']],
      ['local n = 0; for line in io.lines("big") do n = n + #line end; return n', 300_000],
      ['{ io.open("none") }', [null, 'none: No such file or directory', 2]],
      ['{ io.open("none/a", "w") }', [null, 'none/a: No such file or directory', 2]],
      [
        String.raw`io.open("b", "wb"):write("\xff\0", 1.5):close(); return io.open("b", "rb"):read("a") == "\xff\0" .. 1.5`,
        true,
      ],
      [
        'local f = io.open("a", "r+"); f:read("l"); f:write("TWO"); return { f:seek("end"), f:seek("set", 2), f:read(5) }',
        [19, 2, 'e\nTWO'],
      ],
      ['io.open("a", "a"):write("!"):close(); return aip.file.load("a").content:sub(-5)', 'rest!'],
      ['io.open("a", "w"):write("new"):flush(); return aip.file.load("a").content', 'new'],
      ['io.output("b"); io.write("x"); io.close(); io.input("b"); return io.read()', 'x'],
      [
        'local f = io.tmpfile(); f:write("x"); f:seek("set"); return { f:read("a"), io.type(f), f:close(), io.type(f), io.type(1) }',
        ['x', 'file', true, 'closed file'],
      ],
      ['local f = io.open("a"); f:close(); f:read()', /test.aip:3: .*attempt to use a closed file/],
      ['local p = io.popen("echo hi; exit 2"); return { p:read("a"), p:close() }', ['hi\n', null, 'exit', 2]],
      ['io.popen("cat > b", "w"):write("x"):close(); return aip.file.load("b").content', 'x'],
      ['{ os.execute("test -f a") }', [true, 'exit', 0]],
      [
        '{ os.getenv("HOME") .. "/.aipack-base" == CTX.BASE_AIPACK_DIR, os.getenv("constructor") == nil }',
        [true, true],
      ],
      [
        '{ os.rename("a", "b"), os.remove("b"), os.remove(os.tmpname()), (os.remove("b")) == nil }',
        [true, true, true, true],
      ],
      ['{ os.date("!%Y-%m-%d", 86400), os.time() > 1e9, os.clock() >= 0 }', ['1970-01-02', true, true]],
      ['pcall(os.exit, 3); return 1', /called os.exit/],
    ],
    { a: 'one\ntwo\n12 0.5 rest', big: `${'x'.repeat(100_000)}\n`.repeat(3) },
  ));

test('a file that is left open is written if the stage succeeds, and untouched if it fails', async () => {
  const { dir, lua, read } = desk({ a: 'old' });
  await expect(lua('io.open("a", "w"):write(("x"):rep(1e6)); error("no")')).rejects.toThrow('no');
  expect([read('a'), readdirSync(dir)]).toEqual(['old', ['a', 'test.aip']]);
  await lua('io.open("a", "w"):write("new")');
  expect(read('a')).toBe('new');
});

test.for([
  'aip.cmd.exec("sh", { "-c", "until test -f go; do sleep 0.02; done" })',
  'os.execute("until test -f go; do sleep 0.02; done")',
  'while not aip.file.exists("go") do end',
])('one input in %s does not hold up another', async (waiting) => {
  const code = `if input == "wait" then ${waiting} else aip.file.save("go", "") end; return input`;
  expect((await desk().run({ Output: code }, ['wait', 'go'])).outputs).toEqual(['wait', 'go']);
});

test('an endless loop can be interrupted, even one that catches errors', async () => {
  const { lua, stop, printed } = desk();
  const looping = lua('print("in"); while true do pcall(coroutine.wrap(function() while true do end end)) end');
  await vi.waitFor(() => expect(printed()).toBe('in\n'), 10_000);
  stop.abort(new Halt('stopped'));
  await expect(looping).rejects.toThrow('stopped');
});
