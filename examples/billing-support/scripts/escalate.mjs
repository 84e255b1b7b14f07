// Files a ticket, as tickets/<number>.json in the run's working folder.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';

/**
 * @typedef {{ name: string, hours: number }} Priority
 * @typedef {{ queue_by_tone: Record<string, string>, priorities: (Priority & { mentions: string[] })[], otherwise: Priority }} Queues
 * @typedef {{ state: { message: string, tone: string }, assets: { queues: string } }} Request
 */

const HOUR_MS = 3_600_000;

/** @param {string} name */
function setting(name) {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set.`);
  return value;
}

/** @param {string} text */
const maskCards = (text) => text.replace(/\b(?:\d[ -]?){9,15}(\d{4})\b/g, '**** $1');

/**
 * The number comes from the step's key, so that a retry finds its own ticket and files no second one.
 * @param {string} folder
 * @param {string} stepKey
 */
function ticketNumber(folder, stepKey) {
  for (let number = 100_000 + (createHash('sha256').update(stepKey).digest().readUInt32BE() % 900_000); ; number++) {
    const file = join(folder, `${number}.json`);
    if (!existsSync(file) || JSON.parse(readFileSync(file, 'utf8')).step_key === stepKey) return number;
  }
}

/** @param {Request} request */
function escalate({ state: { message, tone }, assets }) {
  /** @type {Queues} */
  const queues = JSON.parse(assets.queues);
  const queue = new Map(Object.entries(queues.queue_by_tone)).get(tone);
  if (!queue) throw new Error(`No queue takes messages whose tone is "${tone}".`);
  if (message.trim() === '') throw new Error('The message is empty, so there is nothing to put in a ticket.');

  const stepKey = setting('AIP_STEP_KEY');
  const folder = join(setting('AIP_WORKDIR'), 'tickets');
  const number = ticketNumber(folder, stepKey);
  const file = join(folder, `${number}.json`);
  if (!existsSync(file)) {
    const words = message.toLowerCase();
    const priority =
      queues.priorities.find(({ mentions }) => mentions.some((phrase) => words.includes(phrase))) ?? queues.otherwise;
    const ticket = {
      ticket_id: number,
      queue,
      priority: priority.name,
      due: new Date(Date.now() + priority.hours * HOUR_MS).toISOString(),
      message: maskCards(message),
      run_id: setting('AIP_RUN_ID'),
      step_key: stepKey,
    };
    mkdirSync(folder, { recursive: true });
    // Renamed into place, so that a script stopped midway leaves no half of a ticket.
    writeFileSync(`${file}.part`, `${JSON.stringify(ticket, null, 2)}\n`);
    renameSync(`${file}.part`, file);
  }
  return { ticket_id: number, queue };
}

try {
  console.log(JSON.stringify(escalate(/** @type {Request} */ (await json(process.stdin)))));
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
