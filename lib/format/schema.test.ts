import { expect, test } from 'vitest';
import { procedureJsonSchema } from './schema.ts';

const schema = procedureJsonSchema();
const steps = Object.fromEntries(schema.properties.steps.items.oneOf.map((step) => [step.properties.kind.const, step]));

test('the JSON Schema requires only what has no default', () => {
  const working = ['kind', 'name', 'description', 'inputs', 'inputs_to'];
  expect(schema.required).toEqual(['purpose', 'trigger_when', 'steps']);
  expect(Object.fromEntries(Object.entries(steps).map(([kind, { required }]) => [kind, required]))).toEqual({
    execution: [...working, 'script'],
    decision: [...working, 'questions'],
    client_task: [...working, 'template', 'outputs'],
    router: ['kind', 'name', 'description', 'branch_on', 'branches'],
    end: ['kind', 'name', 'inputs'],
  });
});

test('it allows no unknown key', () => {
  for (const object of [schema, schema.$defs.Field, ...Object.values(steps)])
    expect(object.additionalProperties).toBe(false);
});

test('it gives the types that an author means, and the least sizes', () => {
  expect(steps.decision.properties).toMatchObject({
    history: { type: 'boolean' },
    thresholds: { additionalProperties: { type: 'number', minimum: 0, maximum: 1 } },
    questions: { minProperties: 1 },
  });
  expect(steps.router.properties.branches.minProperties).toBe(2);
  expect(steps.client_task.properties.outputs.minItems).toBe(1);
});
