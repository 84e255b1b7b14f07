import type { HistoryEntry } from '../../engine/log/events.ts';
import { type Json, type JsonObject, own } from '../../format/values.ts';
import type { RunRecord } from '../../protocol/runs/runs.ts';
import { duration, indent, localTime, oneLine, paint, plain } from '../output.ts';
import { section } from './procedure.ts';

const STDERR_LINES = 8;
const STATUS_COLOURS = { done: 'green', failed: 'red', cancelled: 'dim', paused: 'yellow', running: 'cyan' } as const;

const shortJson = (value: Json | undefined): string => oneLine(JSON.stringify(value) ?? '', 160);
const pairs = (values: JsonObject): string[] =>
  Object.entries(values).map(([key, value]) => `${oneLine(key)} = ${shortJson(value)}`);

function describeDecision({ result, attribution, actor }: HistoryEntry): [string, string[]] {
  const { resolver = 'manual', model, confidence, proposed, reviewed } = attribution ?? {};
  const answers = Object.entries(result.answers as JsonObject).map(([question, answer]) => {
    const [sure, was] = [own(confidence ?? {}, question), own(proposed ?? {}, question)];
    const notes = [
      was !== undefined && was !== answer && `the model said ${shortJson(was)}`,
      typeof sure === 'number' && `confidence ${sure}`,
    ].filter(Boolean);
    return `${question} = ${shortJson(answer)}${notes.length > 0 ? paint('dim', ` (${notes.join(', ')})`) : ''}`;
  });
  const by =
    resolver === 'manual' ? actor.name : `${model ?? resolver}${reviewed ? `, reviewed by ${actor.name}` : ''}`;
  return [`answered by ${by}`, answers];
}

/** What happened at a step, and the lines that go under that. */
function describeEntry(entry: HistoryEntry): [string, string[]] {
  const { kind, input, result, actor, approval, seconds = 0, host } = entry;
  if (approval) {
    const comment = approval.comment ? [paint('dim', `“${oneLine(approval.comment, 600)}”`)] : [];
    return [
      `approval answered by ${actor.name}`,
      [...pairs((result.answers ?? result.answer) as JsonObject), ...comment],
    ];
  }
  switch (kind) {
    case 'decision':
      return describeDecision(entry);
    case 'client_task':
      return [`task done by ${entry.attribution?.model ?? actor.name}`, pairs(result.answer as JsonObject)];
    case 'execution':
      return [`script ran in ${duration(seconds * 1000)}${host ? ` on ${host}` : ''}`, pairs(result)];
    case 'router':
      return [`${pairs(input)[0]} → ${result.to}`, []];
    case 'end':
      return ['finished', []];
    case 'error': {
      const stderr = String(result.stderr ?? '')
        .trimEnd()
        .split('\n')
        .slice(-STDERR_LINES)
        .filter(Boolean);
      return [`failed: ${result.error}`, stderr.map((line) => paint('dim', `│ ${plain(line).slice(0, 300)}`))];
    }
  }
}

function timeline({ history }: RunRecord): string[] {
  const width = history.reduce((widest, { step }) => Math.max(widest, step.length), 0);
  return history.map((entry) => {
    const [summary, details] = describeEntry(entry);
    const inherited = entry.inherited ? paint('dim', ' (inherited)') : '';
    const what = entry.kind === 'error' ? paint('red', oneLine(summary, 600)) : oneLine(summary, 300);
    const head = `${paint('dim', localTime(entry.at).slice(11))}  ${paint('cyan', entry.step.padEnd(width))}  ${what}${inherited}`;
    return [head, ...details.map((line) => indent(line, width + 14))].join('\n');
  });
}

function currentState({ pause, run_id, step, delegated }: RunRecord): string[] {
  const resume = `aip resume ${run_id}`;
  const waitsFor = (what: string, keys: string[]): string[] =>
    section('Now', [
      oneLine(`${step} waits for ${what} ${keys.join(', ')}`, 300),
      `To answer: ${resume} --interactive`,
    ]);
  if ('approval' in pause && pause.approval && pause.approval.from !== 'you')
    return section('Now', [oneLine(pause.approval.message, 600)]);
  switch (pause.kind) {
    case 'done':
      return section('Result', pairs(pause.state));
    case 'error':
      return section('Now', [
        `${pause.step}: ${oneLine(pause.message, 600)}`,
        ...(pause.resumable ? [`To retry: ${resume}`] : []),
      ]);
    case 'execute': {
      const waits = delegated ? 'waits for a worker: aip worker' : `waits for the run's starter: ${resume}`;
      return section('Now', [
        oneLine(
          `${pause.step}: ${pause.script} ${pause.claimed_by ? `is being run by ${pause.claimed_by.name}` : waits}`,
          300,
        ),
      ]);
    }
    case 'review':
      return waitsFor(
        'a review of',
        pause.review.map(({ question }) => question),
      );
    case 'decision':
      return waitsFor('an answer with', Object.keys(pause.questions));
    case 'client_task':
      return waitsFor('an answer with', Object.keys(pause.answer_with));
  }
}

export function runView(run: RunRecord): string {
  const { run_id, name, revision, status, started_at, updated_at, started_by } = run;
  const took = status === 'done' ? `, took ${duration(Date.parse(updated_at) - Date.parse(started_at))}` : '';
  const start = run.history[0]?.input ?? run.state;
  return [
    `Run ${paint('bold', run_id)} of ${name}${paint('dim', `@${revision}`)}: ${paint(STATUS_COLOURS[status], status)}`,
    `Started ${localTime(started_at)} by ${oneLine(started_by.name)}${took}`,
    ...(run.parent ? [`A fork of ${run.parent.run_id}, from before ${run.parent.step}`] : []),
    ...section('Input', pairs(start)),
    ...section('Steps', timeline(run)),
    ...currentState(run),
  ].join('\n');
}
