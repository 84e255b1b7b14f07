import path from 'node:path';
import { expect, test } from 'vitest';
import { scratch, writeTree } from '../../host/testing/scratch.ts';
import { readBatch } from './read-batch.ts';

const TYPES = { full_name: 'string', amount: 'float', paid: 'boolean' };
const ROW = { full_name: 'Zoë, "Z"', amount: 1234.5, paid: true };
const NAME = '"Zoë, ""Z"""';

async function read(content, types = TYPES, name = 'rows.csv') {
  const { rows } = await readBatch(path.join(writeTree(scratch(), { [name]: content }), name), types);
  return rows.map((row) => (row instanceof Error ? row.message.replace(/^.*rows\.\w+, /, '') : row));
}

test.each([
  `full_name,amount,paid\n${NAME},1234.5,true`,
  `\uFEFFFull Name,Amount,Paid\r\n${NAME},"1,234.50",TRUE\r\n,,\r\n`,
  `full_name,amount,paid,\n${NAME},1234.5,true,\n\uFEFFFull Name,Amount,Paid\n`,
  `sep=;\nfull_name;amount;paid\n${NAME};1.234,50;yes\n`,
  `Claims for March,,,\n\n,paid,amount,full_name\n,1, 1234.5, ${NAME}\n`,
  `id\tfull_name\tamount\tpaid\r\t${NAME}\t1 234,5\ty\rid\tfull_name\tamount\tpaid\r`,
  `\`\`\`csv\nfull_name,amount,paid\n${NAME},1234.5,true\n\`\`\`\n`,
])('%j is the same row', async (content) => {
  expect(await read(content)).toEqual([ROW]);
});

test('text stays as it was typed, and a lone column keeps its commas', async () => {
  const rows = await read('message\r\n007\r\nHi, a 5" disk\r\n"two\r\nlines"\r\n', { message: 'string' });
  expect(rows.map(({ message }) => message)).toEqual(['007', 'Hi, a 5" disk', 'two\nlines']);
});

test('a lone cell that equals its heading is refused, and not dropped', async () => {
  expect(await read('status\nopen\nstatus\nStatus\n', { status: 'string' })).toEqual([
    { status: 'open' },
    expect.stringContaining('line 3: This looks like the header again'),
    { status: 'Status' },
  ]);
});

test.each([
  ['a,"$1,234.50",yes', 'line 2: amount is "$1,234.50", and must be a number with no unit'],
  ['a,,yes', 'line 2: amount is missing'],
  ['#N/A,1,yes', 'line 2: full_name is #N/A, which a spreadsheet shows for a formula that failed'],
  ['Subtotal,9,yes', 'line 2: This looks like a subtotal'],
  ['a,1,maybe', 'line 2: paid must be yes or no'],
  ['a,b,1,yes', 'line 2: The row has 4 cells, and the header 3'],
  ['a,9007199254740993,yes', 'line 2: amount must be under 2^53'],
  ['1.23457E+15,1,yes', 'line 2: full_name is 1.23457E+15, which a spreadsheet has rounded'],
])('the row %j is refused alone', async (line, message) => {
  const rows = await read(`full_name,amount,paid\n${line}\n${NAME},1234.5,yes`);
  expect(rows).toEqual([expect.stringContaining(message), ROW]);
});

const twoWays = (text) => expect.stringContaining(`n is ${text}, which could mean`);

test.each([
  ['float', '\t', ['1,234', '0.5'], [1234, 0.5]],
  ['float', '\t', ['1.234', '0,5'], [1234, 0.5]],
  ['float', ';', ['1,234', '1.234,5'], [1.234, 1234.5]],
  ['integer', '\t', ['12.000', '1.000.000'], [12_000, 1_000_000]],
  ['float', '\t', ['1.234', '1,234'], [1.234, twoWays('1,234')]],
  ['float', ';', ['1.234', '7'], [twoWays('1.234'), 7]],
  ['integer', '\t', ['12.000', '7'], [twoWays('12.000'), 7]],
  ['float', '\t', ['1.234', '0,5', '0.5'], [twoWays('1.234'), 0.5, 0.5]],
])("a %s is read by its file's decimal mark: %j, %j", async (type, delimiter, cells, expected) => {
  const rows = await read(['n', ...cells].map((cell) => `${cell}${delimiter}x`).join('\n'), { n: type });
  expect(rows.map((row) => row.n ?? row)).toEqual(expected);
});

test('a last row of totals is not run', async () => {
  expect(await read('payee,amount\nTotal,2\nAda,3\nTotal,5\n', { payee: 'string', amount: 'float' })).toEqual([
    { payee: 'Total', amount: 2 },
    { payee: 'Ada', amount: 3 },
    expect.stringContaining("line 4: This looks like the sheet's totals"),
  ]);
});

test('nor is one with a note under it', async () => {
  const rows = await read('payee,amount\nAda,3\nTotal,3\n,\nPrinted on 3 May,\n', { payee: 'string', amount: 'float' });
  expect(rows[1]).toContain("line 3: This looks like the sheet's totals");
});

test.each([
  ['full_name,amuont,paid\na,1,y', 'has no column "amount". Did you mean "amuont"?'],
  ['full_name,amount,amount,paid\n', 'two columns for "amount"'],
  ['full_name,amount,paid\n"a,1,y\nb,2,y', 'is not valid CSV. The row at line 2 has a cell that starts with a quote'],
  ['full_name,amount,paid\n"a\nb",1,y\n\n"Al" Bo,2,y', 'The row at line 5 has a cell that starts with a quote'],
  ['full_name,amount,paid\na,1,y\nfull_name,paid,amount\nb,0,1', 'a second header at line 3'],
  [Buffer.from('full_name,amount,paid\nZoë,1,y', 'latin1'), 'save it as "CSV UTF-8"'],
  [' \n', 'is empty'],
])('the file %j is refused whole', async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

test('JSON Lines skips blank lines, and names the line of a bad row', async () => {
  const lines = `\uFEFF${JSON.stringify(ROW)}\r\n\r\n{oops\r\n${JSON.stringify({ ...ROW, paid: 'yes' })}`;
  expect(await read(lines, TYPES, 'rows.jsonl')).toEqual([
    ROW,
    expect.stringContaining('line 3: The row is not valid JSON'),
    expect.stringContaining('line 4: The input does not fit: "paid"'),
  ]);
  await expect(read(JSON.stringify([ROW]), TYPES, 'rows.json')).rejects.toThrow('is not JSON Lines');
});
