import { afterEach, describe, expect, test, vi } from 'vitest';
import { desk, gives, matching } from '../testing/agents.ts';

describe('hash', () => {
  // The published digests of "abc".
  const DIGESTS = {
    sha256: 'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad',
    sha512:
      'ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f',
    blake3: '6437b3ac38465133ffb63b75273a8db548c558465d79db03fd359c6cd5bd9d85',
  };
  const ALPHABET = '123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz';
  const base58 = (number) => (number ? base58(number / 58n) + ALPHABET[Number(number % 58n)] : '');

  gives(
    Object.entries(DIGESTS).flatMap(([name, hex]) => {
      const bytes = Buffer.from(hex, 'hex');
      const forms = {
        '': hex,
        _b64: bytes.toString('base64'),
        _b64u: bytes.toString('base64url'),
        _b58: base58(BigInt(`0x${hex}`)),
      };
      return Object.entries(forms).flatMap(([ending, digest]) => [
        [`aip.hash.${name}${ending}("abc")`, digest],
        [`aip.file.hash_${name}${ending.replace('_b58', '_b58u')}("abc.txt")`, digest],
      ]);
    }),
    { 'abc.txt': 'abc' },
  );
  gives([
    [String.raw`aip.hash.sha256("\xff") ~= aip.hash.sha256("\xfe")`, true],
    ['aip.hash.blake3(nil)', /content cannot be nil/],
    ['aip.file.hash_sha256("none")', /no such file/],
  ]);
});

describe('uuid', () =>
  gives([
    ['aip.uuid.new()', matching(/^[\da-f]{8}-[\da-f]{4}-4/)],
    ['aip.uuid.new_v4() ~= aip.uuid.new_v4()', true],
    ['aip.uuid.new_v7() < aip.uuid.new_v7()', true],
    ...['v4', 'v7'].flatMap((version) => [
      [`aip.uuid.new_${version}_b64()`, matching(/^[\w+/]{22}==$/)],
      [`aip.uuid.new_${version}_b64u()`, matching(/^[\w-]{22}$/)],
      [`aip.uuid.new_${version}_b58()`, matching(/^[1-9A-HJ-NP-Za-km-z]{20,22}$/)],
    ]),
    // The examples of RFC 9562, which are all of one moment.
    ...[
      '017F22E2-79B0-7CC3-98C4-DC0C0C07398F',
      'C232AB00-9414-11EC-B3C8-9F6BDECED846',
      '1EC9414C-232A-6B00-B3C8-9F6BDECED846',
    ].map((id) => [`aip.uuid.to_time_epoch_ms("${id}")`, 1645557742000]),
    [
      '{ aip.uuid.to_time_epoch_ms(aip.uuid.new()), aip.uuid.to_time_epoch_ms("x"), aip.uuid.to_time_epoch_ms(nil) }',
      {},
    ],
  ]));

describe('time', () => {
  afterEach(() => {
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
  });

  test.for([
    ['now_iso_utc', '2025-01-06T01:02:03Z'],
    ['now_iso_utc_micro', '2025-01-06T01:02:03.004500Z'],
    ['now_iso_local', '2025-01-05T21:32:03-03:30'],
    ['now_iso_local_micro', '2025-01-05T21:32:03.004500-03:30'],
    ['now_utc_micro', 1736125323004500],
    ['today_iso_utc', '2025-01-06'],
    ['today_iso_local', '2025-01-05'],
    ['today_utc', 'Monday 2025-01-06'],
    ['today_local', 'Sunday 2025-01-05'],
    ['weekday_utc', 'Monday'],
    ['weekday_local', 'Sunday'],
    ['local_tz_id', 'America/St_Johns'],
  ])('aip.time.%s, where it is still yesterday', async ([name, expected]) => {
    vi.stubEnv('TZ', 'America/St_Johns');
    vi.spyOn(Temporal.Now, 'instant').mockReturnValue(Temporal.Instant.from('2025-01-06T01:02:03.0045Z'));
    expect(await desk().lua(`aip.time.${name}()`)).toBe(expected);
  });

  test.for([
    ['UTC+3', /-03:00$/],
    ['', /Z$/],
  ])('the local time follows TZ=%s, which names no zone', async ([zone, ending]) => {
    vi.stubEnv('TZ', zone);
    expect(await desk().lua('aip.time.now_iso_local()')).toMatch(ending);
  });
});

describe('semver', () =>
  gives([
    ['aip.semver.compare(CTX.AIPACK_VERSION, ">", "0.8.14")', true],
    ['{ aip.semver.compare("1.10.0", "<", "1.9.0"), aip.semver.compare("1.0.0-rc.1", "~=", "1.0.0") }', [false, true]],
    ['aip.semver.compare("1.0.0", "=>", "1.0.0")', /operator must be one of/],
    ['aip.semver.parse("1.2.3-rc.1+b5")', { major: 1, minor: 2, patch: 3, prerelease: 'rc.1', build: 'b5' }],
    ['aip.semver.parse("1.2")', /"1.2" is not a version/],
    ['{ aip.semver.valid("1.2.3"), aip.semver.valid("v1.2.3"), aip.semver.valid("") }', [true, false, false]],
    ['{ aip.semver.is_prerelease("1.0.0-WIP"), aip.semver.is_prerelease("1.0.0+a-b") }', [true, false]],
  ]));

describe('lua', () =>
  gives([
    [
      'local t = { a = { x = 1 } }; return { aip.lua.merge(t, nil, null, { a = { y = 2 } }) == t, t }',
      [true, { a: { y: 2 } }],
    ],
    ['aip.lua.merge(nil, {})', /argument 1 must be a table, not nil/],
    [
      'aip.lua.merge_deep({ a = { x = 1 }, l = { 1, 2 } }, { a = { y = 2 }, l = { 9 } })',
      { a: { x: 1, y: 2 }, l: [9, 2] },
    ],
    ['aip.lua.merge_deep({}, "x")', /argument 2 must be a table, not string/],
    ['aip.lua.dump({ b = { "x" }, a = null })', '{\n  a = null,\n  b = {\n    1 = "x"\n  }\n}'],
    ['local t = {}; t.t = t; return aip.lua.dump(t)', '{\n  t = <cycle>\n}'],
  ]));

describe('shape', () =>
  gives([
    ['aip.shape.to_record({ "a", "b" }, { false, 2, 3 })', { a: false, b: 2 }],
    ['aip.shape.to_record({ 1 }, {})', /name 1 must be a string/],
    ['aip.shape.to_records({ "a", "b" }, { { 1, 2 }, { 3 } })', [{ a: 1, b: 2 }, { a: 3 }]],
    ['aip.shape.to_records({ "a" }, { 1 })', /a row must be a table/],
    ['aip.shape.record_to_values({ b = 2, a = false, "x" })', [false, 2]],
    ['aip.shape.record_to_values({ a = 1 }, { "z", "a" })', [null, 1]],
    [
      'aip.shape.records_to_value_lists({ { a = 1 }, { b = 2 } }, { "a", "b" })',
      [
        [1, null],
        [null, 2],
      ],
    ],
    [
      'aip.shape.columnar_to_records({ a = { 1, 2 }, b = { 3, 4 } })',
      [
        { a: 1, b: 3 },
        { a: 2, b: 4 },
      ],
    ],
    ['aip.shape.columnar_to_records({ a = { 1 }, b = {} })', /differ in length/],
    ['aip.shape.records_to_columnar({ { a = 1, b = 2 }, { a = 3 } })', { a: [1, 3] }],
    ['aip.shape.records_to_value_lists({ {} })', /the list of names must be a table, not nil/],
    ...['select', 'omit', 'extract', 'remove'].map((verb) => [
      `aip.shape.${verb}_keys(nil, {})`,
      /a record must be a table/,
    ]),
    ['aip.shape.records_to_columnar({})', {}],
    ['aip.shape.select_keys({ a = 1, b = 2 }, { "a", "z" })', { a: 1 }],
    ['local r = { a = 1, b = 2 }; return { aip.shape.omit_keys(r, { "a" }), r }', [{ b: 2 }, { a: 1, b: 2 }]],
    ['local r = { a = 1, b = 2 }; return { aip.shape.extract_keys(r, { "a", "z" }), r }', [{ a: 1 }, { b: 2 }]],
    ['local r = { a = 1, b = 2 }; return { aip.shape.remove_keys(r, { "a", "a", "z" }), r }', [1, { b: 2 }]],
  ]));
