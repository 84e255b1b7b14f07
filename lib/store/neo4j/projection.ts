import { isUtf8 } from 'node:buffer';
import { revisionId } from '../../format/revision.ts';
import type { Field, Step, StepKind } from '../../format/schema.ts';
import { getExits, getInputs, getOutputs, getQuestions, getReadKeys, getResources } from '../../format/steps.ts';
import { describeQuestions, describeStep } from '../../protocol/catalog/describe.ts';
import type { Write } from '../store.ts';
import { int, type Parameters } from './graph.ts';

export interface Statement {
  cypher: string;
  parameters: Parameters;
}

const LABELS: Record<StepKind, string> = {
  decision: 'Decision',
  execution: 'Execution',
  client_task: 'ClientTask',
  router: 'Router',
  end: 'End',
};

const FILES = `
  MERGE (name:Name {name: $name})
  MERGE (skill:Skill {id: $id})
  MERGE (name)-[:HAS_REVISION]->(skill)
  SET skill += $skill
  FOREACH (each IN $files |
    MERGE (file:File {key: each.key})
    MERGE (skill)-[:HAS_FILE]->(file)
    SET file += each)`;

/** For a revision that is published again this matches nothing, and so changes nothing. */
const PROCEDURE = `
  MATCH (skill:Skill {id: $id}) WHERE NOT EXISTS { (skill)-[:HAS_PROCEDURE]->() }
  CREATE (skill)-[:HAS_PROCEDURE]->(procedure:Procedure) SET procedure = $procedure
  WITH procedure
  CALL (procedure) {
    UNWIND $steps AS each
    CREATE (procedure)-[:HAS_STEP {order: each.properties.order}]->(step:Step) SET step = each.properties
    ${Object.entries(LABELS)
      .map(([kind, label]) => `FOREACH (_ IN CASE step.kind WHEN '${kind}' THEN [1] END | SET step:${label})`)
      .join('\n')}
    FOREACH (_ IN CASE step.order WHEN 0 THEN [1] END | CREATE (procedure)-[:STARTS_AT]->(step))
    FOREACH (_ IN CASE step.kind WHEN 'end' THEN [1] END | CREATE (procedure)-[:ENDS_AT]->(step))
    FOREACH (asked IN each.questions | CREATE (step)-[:ASKS]->(question:Question) SET question = asked)
  }
  CALL () {
    UNWIND $edges AS edge
    MATCH (source:Step {key: edge.from}), (target:Step {key: edge.to})
    FOREACH (_ IN CASE WHEN edge.value IS NULL THEN [1] END | CREATE (source)-[:NEXT]->(target))
    FOREACH (_ IN CASE WHEN edge.value IS NOT NULL THEN [1] END | CREATE (source)-[:THEN {value: edge.value}]->(target))
  }
  CALL () {
    UNWIND $uses AS use
    MATCH (step:Step {key: use.step}), (file:File {key: use.file})
    CREATE (step)-[:USES {role: use.role, description: use.description}]->(file)
  }
  UNWIND $data AS each
  CREATE (data:Data) SET data = each.properties
  FOREACH (_ IN CASE WHEN each.producer IS NULL THEN [1] END | CREATE (procedure)-[:SUPPLIES]->(data))
  WITH each, data
  CALL (each, data) { MATCH (step:Step {key: each.producer}) CREATE (step)-[:PRODUCES]->(data) }
  CALL (each, data) { MATCH (question:Question {key: each.question}) CREATE (question)-[:YIELDS]->(data) }
  CALL (each, data) { UNWIND each.readers AS reader MATCH (step:Step {key: reader}) CREATE (data)-[:FEEDS]->(step) }`;

/** A revision's files, and its procedure as control flow and data flow over the same steps. */
export function projectContent({ name, revision, definition, files }: Extract<Write, { put: 'content' }>): Statement[] {
  const id = revisionId({ name, revision });
  const toKey = (...parts: string[]): string => [id, ...parts].join(':');
  const keyed = (...parts: string[]) => ({ skill_id: id, key: toKey(...parts) });
  const { frontmatter, steps, requires, purpose, trigger_when, do_not_use_when, anti_patterns } = definition;

  const skill = {
    name,
    revision,
    aip_version: frontmatter.metadata['aip-version'],
    frontmatter: JSON.stringify(frontmatter),
    manifest: JSON.stringify(files.map(({ path, size, sha256, mode }) => ({ path, size, sha256, mode }))),
    root_name: name,
    directories: [...new Set(['source', ...files.map(({ path }) => path.replace(/\/?[^/]*$/, ''))])]
      .filter(Boolean)
      .sort(),
  };
  const fileNodes = files.map(({ path, size, sha256, mode, bytes }) => {
    const encoding = isUtf8(bytes) ? 'utf-8' : 'base64';
    return {
      ...keyed(path),
      path,
      size: int(size),
      sha256,
      mode: int(mode),
      encoding,
      content: Buffer.from(bytes).toString(encoding),
    };
  });

  const readers = new Map<string, string[]>();
  for (const step of steps) {
    for (const key of getReadKeys(step)) {
      readers.set(key, (readers.get(key) ?? []).concat(toKey(step.name)));
    }
  }
  const toDataNode = (field: Field, producer?: Step) => ({
    properties: { skill_id: id, ...field },
    producer: producer ? toKey(producer.name) : null,
    question: producer && getQuestions(producer) ? toKey(producer.name, field.name) : null,
    readers: readers.get(field.name) ?? [],
  });

  const graph = {
    procedure: {
      ...keyed(),
      purpose,
      trigger_when,
      triggers: trigger_when.join('\n'),
      do_not_use_when,
      anti_patterns,
      interpreter: requires?.interpreter.name ?? null,
      interpreter_version: requires?.interpreter.version ?? null,
      packages: requires?.packages ?? [],
      tools: requires?.tools ?? [],
      definition: JSON.stringify(definition),
    },
    steps: steps.map((step, order) => ({
      properties: { ...keyed(step.name), ...describeStep(step, order), order: int(order) },
      questions: describeQuestions(step).map(({ step: _, ...question }) => ({
        ...keyed(step.name, question.name),
        ...question,
        order: int(question.order),
      })),
    })),
    edges: steps.flatMap((step) =>
      getExits(step).map(({ value, to }) => ({ from: toKey(step.name), to: toKey(to), value })),
    ),
    uses: steps.flatMap((step) =>
      getResources(step).map(({ path, role, description }) => ({
        step: toKey(step.name),
        file: toKey(path),
        role,
        description,
      })),
    ),
    data: [
      ...steps
        .slice(0, 1)
        .flatMap(getInputs)
        .map((field) => toDataNode(field)),
      ...steps.flatMap((step) => getOutputs(step).map((field) => toDataNode(field, step))),
    ],
  };
  return [
    { cypher: FILES, parameters: { name, id, skill, files: fileNodes } },
    { cypher: PROCEDURE, parameters: { id, ...graph } },
  ];
}
