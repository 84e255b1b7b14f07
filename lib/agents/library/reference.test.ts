import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../host/package.ts';
import { modelServer } from '../../models/testing/model-server.ts';
import { desk } from '../testing/agents.ts';

const page = (name) => readFileSync(packagePath('packs/core/doc', name), 'utf8');

/** The names in the first column of a section's tables of functions. */
const namesIn = (section) =>
  (section.match(/^\| Function .*\n(\|.*\n)+/gm) ?? [])
    .flatMap((table) => table.match(/^\|[^|]*/gm))
    .flatMap((cell) => cell.match(/(?<=[|,] `)[\w.]+/g) ?? []);

const sections = new Map(
  page('lua.md')
    .split(/^## /m)
    .map((section) => [section.split('\n')[0], namesIn(section)]),
);

test('the reference lists exactly the functions that there are', async () => {
  const documented = [...sections].flatMap(([title, names]) =>
    title.startsWith('aip.') ? names.map((name) => `${title}.${name}`) : [],
  );
  const implemented = await desk().lua(`local names = {}
    for module, members in pairs(aip) do
      for name in pairs(members) do names[#names + 1] = "aip." .. module .. "." .. name end
    end
    return names`);
  expect([...documented, ...sections.get('Left out')].sort()).toEqual(implemented.sort());
});

test('its globals exist, and what it calls left out says so', async () => {
  const { lua } = desk();
  expect(new Set(await lua(`{ ${sections.get('Globals').map((name) => `type(${name})`)} }`))).toEqual(
    new Set(['function']),
  );
  for (const name of sections.get('Left out'))
    await expect(lua(`${name}("x")`)).rejects.toThrow(`${name}: this function of AIPACK is left out`);
});

test("the guide's agent runs", async () => {
  const { env, requests } = await modelServer(['Short.\n']);
  const [, agent] = /^````md\n(.*?)^````/ms.exec(page('agents.md'));
  const { outputs } = await desk({ 'a.md': 'Long.' }, env).run(agent, [{ path: 'a.md', name: 'a.md' }]);
  expect(outputs).toEqual(['a.md: Short.']);
  expect(requests[0].messages[0].text).toContain('Long.');
});
