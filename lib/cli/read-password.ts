import { createInterface } from 'node:readline';
import { Refusal } from '../engine/refusal.ts';
import { tell } from './output.ts';

/** One line of standard input. On a terminal it is not shown, and so is asked for twice. */
export async function readPassword(): Promise<string> {
  const terminal = Boolean(process.stdin.isTTY);
  const reader = createInterface({ input: process.stdin, terminal });
  const lines = reader[Symbol.asyncIterator]();
  const ask = async (prompt: string): Promise<string> => {
    if (terminal) tell(prompt);
    const { value, done } = await lines.next();
    if (done) throw new Refusal('invalid_request', 'No password was given.');
    return value;
  };
  try {
    const password = await ask('Password (not shown):');
    if (terminal && password !== (await ask('The same again:')))
      throw new Refusal('invalid_request', 'The two passwords differ.');
    return password;
  } finally {
    reader.close();
  }
}
