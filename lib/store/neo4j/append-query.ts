import neo4j from 'neo4j-driver';
import type { DueWork } from '../../engine/due-work.ts';
import type { SealedEntry } from '../../engine/log/chain.ts';
import type { Entry } from '../../engine/log/events.ts';
import { statusWhileAwaiting } from '../../engine/run.ts';
import { revisionId } from '../../format/revision.ts';
import { type JsonObject, own } from '../../format/values.ts';
import type { Append } from '../store.ts';
import { int } from './graph.ts';
import type { Statement } from './projection.ts';
import { dueId, LOCK_FEED, LOCK_RUN, receiptNode, STORE } from './run-nodes.ts';

/**
 * A node's properties, sent as a list and named in the query. Neo4j takes `SET node = map` to conflict with every read,
 * and answers by buffering the rows, which costs time by the square of a call's size.
 */
function properties<const Name extends string>(...names: Name[]) {
  return {
    from: (list: string): string => `{${names.map((name, index) => `${name}: ${list}[${index}]`).join(', ')}}`,
    of: (node: Partial<Record<Name, unknown>>): unknown[] => names.map((name) => node[name] ?? null),
  };
}

const STORED = ['run', 'seq', 'step', 'actor', 'at', 'header', 'entry', 'hash'] as const;
const RUN = properties('id', 'position', 'name', 'revision', 'starter_id', 'started_by', 'started_at', 'delegated');
const ENTRY = properties(...STORED, 'type');
const STEP_RUN = properties(
  ...STORED,
  'order',
  'kind',
  'step_kind',
  'input',
  'result',
  'resolver',
  'approval',
  'comment',
);
const ANSWER = properties('question', 'resolver', 'model', 'reviewed', 'overridden', 'value', 'accepted', 'confidence');
const RECEIPT = properties(
  'id',
  'actor_id',
  'key',
  'fingerprint',
  'run_id',
  'from_version',
  'to_version',
  'created_at',
);

const DUE_WORK = properties('id', 'run_id', 'kind', 'version', 'due_at', 'attempts');

/** The nodes that a batch links to are found once. Each is a list of one, or of none for a log that names no real step. */
const lookUp = (label: string, property: string): string =>
  `[key IN $${label} | COLLECT { MATCH (node:${label} {${property}: key}) RETURN node }]`;

const DUE_WORK_UNCHANGED = `
      AND all(each IN $calls[n].performs WHERE EXISTS { (:DueWork {id: each[0], due_at: each[1]}) })`;
const PUT_DUE_WORK = `
  FOREACH (each IN $calls[n].due | CREATE (:DueWork ${DUE_WORK.from('each')}))
  WITH *
  CALL (n) { UNWIND $calls[n].obsolete AS id MATCH (work:DueWork {id: id}) DELETE work }`;

/** Calls come in order of run id, so that two servers never wait on each other's runs. */
const appendQuery = (hasDueWork: boolean): string => `
  MATCH ${STORE}
  WITH store.epoch AS epoch,
       ${lookUp('Skill', 'id')} AS skills, ${lookUp('Step', 'key')} AS steps, ${lookUp('Question', 'key')} AS questions
  UNWIND range(0, size($calls) - 1) AS n
  WITH * WHERE $calls[n].epoch = epoch AND none(id IN $calls[n].keys WHERE EXISTS { (:Receipt {id: id}) })
  CALL (n, skills) {
    WITH $calls[n].created AS created WHERE created IS NOT NULL
    CREATE (run:Run ${RUN.from('created')})
    FOREACH (skill IN skills[$calls[n].skill] | CREATE (run)-[:OF_SKILL]->(skill))
    RETURN run, [] AS previous
    UNION ALL
    WITH * WHERE $calls[n].created IS NULL
    MATCH (run:Run {id: $calls[n].id})
    ${LOCK_RUN}
    WITH * WHERE run.version = $calls[n].from AND run.head = $calls[n].head ${hasDueWork ? DUE_WORK_UNCHANGED : ''}
    RETURN run, COLLECT { MATCH (entry:Entry {run: run.position, seq: run.last_step_seq}) RETURN entry } AS previous
  }
  SET run += $calls[n].run
  FOREACH (each IN $calls[n].receipts | CREATE (:Receipt ${RECEIPT.from('each')}))
  FOREACH (each IN $calls[n].others | CREATE (run)-[:LOGGED]->(:Entry ${ENTRY.from('each')}))
  ${hasDueWork ? PUT_DUE_WORK : ''}
  WITH *
  CALL (n, run, previous, steps, questions) {
    UNWIND $calls[n].steps AS each
    CREATE (run)-[:STEP_RUN]->(stepRun:Entry:StepRun ${STEP_RUN.from('each[0]')})
    FOREACH (step IN steps[each[1]] | CREATE (stepRun)-[:OF_STEP]->(step))
    FOREACH (given IN each[2] | FOREACH (question IN questions[given[1]] |
      CREATE (stepRun)-[:ANSWERED]->(:Answer ${ANSWER.from('given[0]')})-[:OF_QUESTION]->(question)))
    WITH collect(stepRun) AS added
    WITH previous + added AS trail
    FOREACH (index IN range(1, size(trail) - 1) | FOREACH (earlier IN [trail[index - 1]] | FOREACH (later IN [trail[index]] |
      CREATE (earlier)-[:FOLLOWED_BY]->(later))))
  }
  WITH collect(n) AS landed, collect(run) AS runs
  ${LOCK_FEED}
  WITH *
  SET feed.sequence = feed.sequence + 1
  FOREACH (run IN runs | SET run.sequence = feed.sequence)
  RETURN landed`;

/** Gives each key its place in a list. */
class Places {
  readonly #places = new Map<string, bigint>();

  of(key: string): bigint {
    if (!this.#places.has(key)) this.#places.set(key, int(this.#places.size));
    return this.#places.get(key) as bigint;
  }

  get keys(): string[] {
    return [...this.#places.keys()];
  }
}

type Linked = Record<'Skill' | 'Step' | 'Question', Places>;

function dateTime(iso: string): unknown {
  const [year, month, day, hour, minute, second, ms] = iso.split(/\D/).map(Number) as [number, ...number[]];
  return new neo4j.types.DateTime(year, month ?? 1, day ?? 1, hour ?? 0, minute ?? 0, second ?? 0, (ms ?? 0) * 1e6, 0);
}

const isStepRun = ({ type }: Entry): boolean => type === 'step' || type === 'failure';

/** What a model answered, question by question. */
function toAnswerNodes(entry: Entry, stepKey: string, { Question }: Linked): unknown[] {
  if (entry.type !== 'step') return [];
  const { attribution, result } = entry.payload;
  if (!attribution || attribution.resolver === 'manual' || !result.answers) return [];
  const { resolver, model, reviewed, proposed, confidence } = attribution;
  return Object.entries(result.answers as JsonObject).map(([question, accepted]) => {
    const value = own(proposed ?? {}, question) ?? accepted;
    const node = {
      question,
      resolver,
      model,
      reviewed,
      overridden: value !== accepted,
      value: JSON.stringify(value),
      accepted: JSON.stringify(accepted),
      confidence: own(confidence ?? {}, question),
    };
    return [ANSWER.of(node), Question.of(`${stepKey}:${question}`)];
  });
}

/** For those who query the graph. The server itself reads only `header`, `entry` and `hash`. */
function stepProperties(entry: Entry): object {
  if (entry.type === 'failure') {
    const { step_kind, input, failure } = entry.payload;
    return { kind: 'error', step_kind, input: JSON.stringify(input), result: JSON.stringify(failure) };
  }
  if (entry.type !== 'step') return {};
  const { kind, input, result, attribution, approval } = entry.payload;
  return {
    kind,
    input: JSON.stringify(input ?? result),
    result: JSON.stringify(result),
    resolver: attribution?.resolver,
    ...(approval && { approval: true, comment: approval.comment }),
  };
}

const listed = <Item>(items: Item[]): Item[] | null => (items.length > 0 ? items : null);

function runChanges({ row, tally }: Append, entries: readonly Entry[]): object {
  const last = entries.findLast((entry) => entry.type === 'step');
  const lastStepRun = entries.findLast(isStepRun);
  const awaitsScript = row.awaiting && statusWhileAwaiting(row.awaiting) === 'running';
  return {
    version: int(row.version),
    updated_at: dateTime(row.updated_at),
    head: row.head,
    status: row.status,
    standing: row.status === 'done' ? null : row.status,
    step: row.step,
    awaiting: row.awaiting,
    pause: JSON.stringify({
      kind: awaitsScript ? 'execute' : (row.awaiting ?? (row.status === 'done' ? 'done' : 'error')),
      step: row.step,
    }),
    steps: int(row.steps),
    worker: row.worker,
    counts: tally && JSON.stringify(tally.counts),
    waits_keys: listed(Object.keys(tally?.waits ?? {})),
    waits: listed(Object.values(tally?.waits ?? {})),
    answers_keys: listed(Object.keys(tally?.answers ?? {})),
    answers: listed(Object.values(tally?.answers ?? {})),
    ...(last && { after: last.step }),
    ...(last && row.status === 'done' && { state: JSON.stringify(last.payload.result) }),
    ...(lastStepRun && { last_step_seq: int(lastStepRun.seq) }),
  };
}

function dueChanges({ row: { run_id }, due, obsolete, performs }: Append): object {
  const toId = (work: DueWork): string => dueId({ ...work, run_id });
  return {
    due: due.map((work) =>
      DUE_WORK.of({
        ...work,
        id: toId(work),
        run_id,
        version: int(work.version),
        due_at: dateTime(work.due_at),
        attempts: 0n,
      }),
    ),
    obsolete: obsolete.map(toId),
    performs: performs ? [[toId(performs), dateTime(performs.due_at)]] : [],
  };
}

/** An append, with its entries expanded. */
export type Call = Append & { entries: readonly Entry[] };

function toCall(append: Call, linked: Linked, hasDueWork: boolean): object {
  const { epoch, row, entries, sealed, receipt } = append;
  const [skill, position, from] = [revisionId(row), int(row.position), row.version - entries.length];
  const [steps, others] = [[] as unknown[], [] as unknown[]];
  const firstOrder = row.steps - entries.filter(isStepRun).length;
  for (const [index, entry] of entries.entries()) {
    const { header, payload, hash } = sealed[index] as SealedEntry;
    const { seq, step, type, actor, at } = entry;
    const stored = {
      run: position,
      seq: int(seq),
      step,
      actor: actor.name,
      at: dateTime(at),
      header,
      entry: payload,
      hash,
    };
    if (isStepRun(entry)) {
      const key = `${skill}:${step}`;
      const node = Object.assign(stored, { order: int(firstOrder + steps.length) }, stepProperties(entry));
      steps.push([STEP_RUN.of(node), linked.Step.of(key), toAnswerNodes(entry, key, linked)]);
    } else others.push(ENTRY.of(Object.assign(stored, { type })));
  }
  const receipts = receipt ? [{ ...receiptNode(receipt), created_at: dateTime(receipt.created_at) }] : [];
  const created = from === 0 && {
    skill: linked.Skill.of(skill),
    created: RUN.of({
      ...row,
      id: row.run_id,
      position,
      starter_id: row.started_by.id,
      started_by: JSON.stringify(row.started_by),
      started_at: dateTime(row.started_at),
    }),
  };
  return {
    ...(created || { id: row.run_id, from: int(from), head: append.previousHead }),
    epoch: int(epoch),
    run: runChanges(append, entries),
    ...(hasDueWork && dueChanges(append)),
    steps,
    others,
    keys: receipts.map(({ id }) => id),
    receipts: receipts.map(RECEIPT.of),
  };
}

/** It returns a list of the places, in `appends`, of those that landed. */
export function appendStatement(appends: readonly Call[]): Statement {
  const linked = { Skill: new Places(), Step: new Places(), Question: new Places() };
  const hasDueWork = appends.some(({ due, obsolete, performs }) => due.length + obsolete.length > 0 || performs);
  const calls = appends.map((append) => toCall(append, linked, hasDueWork));
  return {
    cypher: appendQuery(hasDueWork),
    parameters: { calls, Skill: linked.Skill.keys, Step: linked.Step.keys, Question: linked.Question.keys },
  };
}
