import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../lib/host/package.ts';
import { machine } from '../support/machine.ts';

const PAGES = readdirSync(packagePath('docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

const proseOf = (file) => readFileSync(file, 'utf8').replace(/^```.*?^```/gms, '');
const captured = (text, pattern) => [...text.matchAll(pattern)].map(([, part]) => part);
const anchorsOf = (file) =>
  captured(proseOf(file), /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(['README.md', 'CONTRIBUTING.md', ...PAGES])('the links of %s lead somewhere', (page) => {
  const broken = captured(proseOf(packagePath(page)), /\]\((?!https?:)([^)]+)\)/g).filter((link) => {
    const [place, anchor] = link.split('#');
    const file = place ? packagePath(path.dirname(page), place) : packagePath(page);
    return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test('the README links to every page', () => {
  expect(PAGES.filter((page) => !proseOf(packagePath('README.md')).includes(`(${page})`))).toEqual([]);
});

test('docs/cli.md has every command, with each of its flags in the same row', async () => {
  const box = machine();
  const rows = proseOf(packagePath('docs/cli.md'))
    .split('\n')
    .map((line) => line.split('|'));

  async function usesOf(words) {
    const { stdout } = await box.aip(...words, '--help');
    const commands = stdout.includes('[command]') ? captured(stdout, /^ {2}(?!help )([a-z][a-z-]*) /gm) : [];
    const uses = [];
    for (const command of commands) uses.push(...(await usesOf([...words, command])));
    const flags = captured(stdout, /^ {2}(?:-\w, )?(--(?!help)[a-z-]+)/gm);
    return commands.length > 0 ? uses : ['', ...flags].map((flag) => [words.join(' '), flag]);
  }

  const uses = await usesOf([]);
  const isListed = ([command, flag]) =>
    rows.some(
      ([, names = '', , flags = '']) =>
        new RegExp(`\`${command}[\` ]`).test(names) && (!flag || flags.includes(`${flag}\``)),
    );
  expect(uses).toContainEqual(['token create', '--days']);
  expect(uses.filter((use) => !isListed(use))).toEqual([]);
}, 120_000);
