import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { desk, gives, like, matching } from '../testing/agents.ts';

describe('cmd and git', () =>
  gives(
    [
      ['aip.cmd.exec("sh", { "-c", "echo out; echo err >&2; exit 3" })', { stdout: 'out\n', stderr: 'err\n', exit: 3 }],
      ['aip.cmd.exec("echo", "a  $HOME; b").stdout', 'a  $HOME; b\n'],
      ['aip.cmd.exec("ls", nil, { cwd = "d" }).stdout', 'a\n'],
      ['aip.cmd.exec("no-such-program")', /cannot start no-such-program: there is no such program/],
      ['aip.cmd.exec("ls", {}, { cwd = "none" })', /there is no folder/],
      [
        'os.execute("git init -q && git add d"); aip.file.save("d/a", "new"); aip.git.restore("d/a"); return aip.file.load("d/a").content',
        'old',
      ],
      ['os.execute("git init -q"); aip.git.restore("d/a")', /git failed: .*pathspec/],
    ],
    { 'd/a': 'old' },
  ));

test('aip.editor.open_file starts the editor, or gives nil', async () => {
  const { lua, read } = desk({}, { VISUAL: 'touch' });
  expect(await lua('aip.editor.open_file("opened")')).toEqual({ editor: 'touch' });
  await vi.waitFor(() => expect(read('opened')).toBe(''), 10_000);
  expect(await desk({}, { EDITOR: 'no-such-editor' }).lua('aip.editor.open_file("x")')).toBe(null);
});

/** Echoes each request. `/to?URL` redirects, and `/missing` is a 404. */
async function site() {
  const server = createServer(async (request, response) => {
    const { url, method, headers } = request;
    if (url === '/drop') return request.socket.destroy();
    if (url.startsWith('/to?')) return response.writeHead(302, { location: url.slice(4) }).end();
    response.writeHead(url === '/missing' ? 404 : 200, { 'Content-Type': 'application/json', 'X-Site': 'echo' });
    response.end(JSON.stringify({ method, headers, body: await text(request) }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

describe('web', () => {
  const echo = (fields, headers) => like({ ...fields, headers: like(headers) });

  test.for([
    [
      'aip.web.get(A)',
      like({
        success: true,
        status: 200,
        content: matching(/"user-agent":"aipack"/),
        headers: like({ 'x-site': 'echo' }),
      }),
    ],
    ['aip.web.get(A .. "/missing")', like({ success: false, status: 404, error: matching(/404/) })],
    [
      'aip.web.get(A, { parse = true, user_agent = aip.web.UA_BROWSER }).content',
      echo({}, { 'user-agent': matching(/^Mozilla/) }),
    ],
    ['aip.web.get(A .. "/to?/x", { parse = true, headers = { ["X-Key"] = "k" } }).content', echo({}, { 'x-key': 'k' })],
    ['aip.web.get(A .. "/to?" .. B, { parse = true, headers = { ["X-Key"] = "k" } }).content.headers["x-key"]', null],
    ['aip.web.get(A .. "/to?/to?/x", { redirect_limit = 1 })', /redirects more often/],
    ['aip.web.get(A .. "/drop")', /the request to http:\/\/127.0.0.1:\d+ failed/],
    [String.raw`aip.web.get(A, { headers = { a = "x\nb: y" } })`, /the header "a" holds a character/],
    ['aip.web.get("no address")', /is not an http or https address/],
    [
      'aip.web.post(A, { a = 1 }, { parse = true }).content',
      echo({ method: 'POST', body: '{"a":1}' }, { 'content-type': 'application/json' }),
    ],
    ['aip.web.post(A, "é", { parse = true }).content', echo({ body: 'é' }, { 'content-type': 'plain/text' })],
    ['aip.web.post(A)', /data cannot be nil/],
  ])('%s', async ([code, expected]) => {
    const result = desk().lua(`local A, B = "${await site()}", "${await site()}"; return ${code}`);
    await (expected instanceof RegExp
      ? expect(result).rejects.toThrow(expected)
      : expect(result).resolves.toEqual(expected));
  });

  gives([
    ['aip.web.UA_AIPACK', 'aipack'],
    [
      'aip.web.parse_url("https://u:p@example.com:8443/a?x=1%202#f")',
      like({
        scheme: 'https',
        host: 'example.com',
        port: 8443,
        path: '/a',
        query: { x: '1 2' },
        fragment: 'f',
        username: 'u',
        password: 'p',
      }),
    ],
    ['aip.web.parse_url("https://example.com/a?x#f").page_url', 'https://example.com/a'],
    ['aip.web.parse_url("/a")', /is not a URL/],
    ['aip.web.resolve_href("../c?x", "https://example.com/a/b/")', 'https://example.com/a/c?x'],
    ['{ aip.web.parse_url(nil), aip.web.resolve_href(nil, "https://example.com") }', {}],
  ]);
});
