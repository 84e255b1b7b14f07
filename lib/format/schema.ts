import * as z from 'zod';
import { NAME_PATTERN, NAME_RULE } from './names.ts';
import { mapOf, questionSchema } from './question-schema.ts';
import { readBoolean, readNumber, VALUE_TYPES } from './values.ts';
import { FORMAT_VERSION } from './version.ts';

/** YAML hands over text, and the field says what it means. */
const fromText = <Schema extends z.ZodType>(read: (text: string) => unknown, schema: Schema) =>
  z.preprocess((value) => (typeof value === 'string' ? (read(value) ?? value) : value), schema);

/** A key that is absent, or that is there with nothing after its colon, takes its default. */
const orEmpty = <Schema extends z.ZodType>(schema: Schema) => z.preprocess((value) => value ?? undefined, schema);
const list = <Item extends z.ZodType>(item: Item) => orEmpty(z.array(item).default([]));
const flag = (fallback: boolean) => fromText(readBoolean, z.boolean()).default(fallback);

function pathDemand(folder: string, path: string): string {
  const fix = path.includes('\\') ? ', with "/" and no backslash' : path.startsWith('./') ? '. Drop the "./"' : '';
  return `must be a path under ${folder}/${fix}`;
}

const pathIn = (folder: string) =>
  z.string().regex(new RegExp(`^${folder}/.+`), { error: ({ input }) => pathDemand(folder, String(input)) });
const stepName = z.string().regex(NAME_PATTERN, `must be ${NAME_RULE}`);
const programName = z.string().regex(/^[A-Za-z0-9][A-Za-z0-9._+-]*$/, "must be a program's name, without a folder");
const keyName = z
  .string()
  .min(1)
  .refine((name) => name !== '__proto__', 'cannot be "__proto__"');

const field = z
  .strictObject({ name: keyName, type: z.enum(VALUE_TYPES), description: z.string().nullish() })
  .meta({ id: 'Field', description: 'A key of the state, with its type.' });

const described = { name: stepName, description: z.string() };
const working = { ...described, inputs: z.array(field), inputs_to: z.string() };

export const STEP_SCHEMAS = {
  execution: z
    .strictObject({
      kind: z.literal('execution'),
      ...working,
      script: pathIn('scripts'),
      command: z.array(z.string().min(1)).min(1).nullish(),
      outputs: list(field),
      assets: list(pathIn('assets')),
      timeout: fromText(readNumber, z.number().positive()).nullish(),
    })
    .describe('Runs a script on the client.'),
  decision: z
    .strictObject({
      kind: z.literal('decision'),
      ...working,
      questions: mapOf(
        z.string().regex(/^[A-Za-z_][A-Za-z0-9_]*$/, 'must be letters, digits and underscores, with no digit first'),
        questionSchema,
        1,
        'question',
      ),
      thresholds: orEmpty(z.record(z.string(), fromText(readNumber, z.number().min(0).max(1))).default({})),
      history: flag(false),
    })
    .describe('Asks typed questions; each answer becomes a key of the state.'),
  client_task: z
    .strictObject({
      kind: z.literal('client_task'),
      ...working,
      template: pathIn('assets'),
      outputs: list(field).meta({ minItems: 1 }),
      assets: list(pathIn('assets')),
      references: list(z.strictObject({ path: pathIn('references'), description: z.string() })),
      framing: flag(true),
    })
    .meta({
      description: 'Hands work to the client.',
      required: ['kind', ...Object.keys(working), 'template', 'outputs'],
    }),
  router: z
    .strictObject({
      kind: z.literal('router'),
      ...described,
      branch_on: keyName,
      branches: mapOf(z.string(), z.string(), 2, 'branches'),
    })
    .describe('Goes to the step that a value of the state selects.'),
  end: z
    .strictObject({ kind: z.literal('end'), name: stepName, description: z.string().nullish(), inputs: z.array(field) })
    .describe("Its inputs are the procedure's result."),
};

const { execution, decision, client_task, router, end } = STEP_SCHEMAS;

const requiresSchema = z.strictObject({
  interpreter: z.strictObject({
    name: programName,
    version: z
      .string()
      .regex(/^\d+(\.\d+)*$/, 'must be the lowest version that works, such as 3.10')
      .nullish(),
  }),
  packages: list(
    z.string().regex(/^[A-Za-z0-9][A-Za-z0-9._-]*(\s*>=\s*\d+(\.\d+)*)?$/, 'must be a pip name, alone or as name>=1.2'),
  ),
  tools: list(programName),
});

export const bodySchema = z
  .strictObject({
    purpose: z.string(),
    trigger_when: z.array(z.string()).min(1),
    do_not_use_when: list(z.string()),
    anti_patterns: list(z.string()),
    requires: requiresSchema.nullish(),
    steps: z.array(z.discriminatedUnion('kind', [execution, decision, client_task, router, end])).min(2),
  })
  .meta({ title: `AIP procedure, format ${FORMAT_VERSION}` });

export const procedureJsonSchema = (): object => z.toJSONSchema(bodySchema, { io: 'input' });

export type Body = z.output<typeof bodySchema>;
export type Step = Body['steps'][number];
export type StepKind = Step['kind'];
export type StepOf<Kind extends StepKind> = Extract<Step, { kind: Kind }>;
export type Field = z.output<typeof field>;
export type Question = z.output<typeof questionSchema>;
export type Requires = z.output<typeof requiresSchema>;
