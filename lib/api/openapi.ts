import * as z from 'zod';
import { actorSchema, attributionSchema, historyEntrySchema } from '../engine/log/events.ts';
import { nodeSchema, replySchema } from '../engine/outcome-schema.ts';
import { scriptReportSchema } from '../engine/script-report.ts';
import { questionSchema } from '../format/question-schema.ts';
import { VERSION } from '../host/package.ts';
import { STATUS_OF } from '../protocol/errors.ts';
import type { Route } from './route.ts';

const errorSchema = z.object({
  error: z.looseObject({
    kind: z.enum(Object.keys(STATUS_OF)),
    message: z.string(),
    location: z.string().optional().describe('A step or a file.'),
    missing: z.array(z.string()).optional(),
    invalid: z.array(z.string()).optional(),
  }),
});

/** Those that many replies share, or that hold themselves, or that the description names. */
const SHARED = {
  Reply: replySchema,
  Node: nodeSchema,
  Question: questionSchema,
  Actor: actorSchema,
  HistoryEntry: historyEntrySchema,
  Attribution: attributionSchema,
  ScriptReport: scriptReportSchema,
};

const DESCRIPTION =
  'Find a procedure with GET /catalog/search, and start it with POST /runs. Each Reply has "paused", "done" or "error"; a failed step is a 2xx Reply. Answer a pause with POST /runs/{id}/result, naming the version of the last Reply, and with an Attribution if a model answered. A Reply that is paused at "execute" holds a lease: run its script, and send a ScriptReport as the answer.';

const IDEMPOTENCY_KEY = {
  name: 'Idempotency-Key',
  in: 'header',
  description: 'For a day, the same call with the same key gets the first reply and changes nothing.',
  schema: { type: 'string' },
};
const LINK = { description: 'The next page, as rel="next", if there is one.', schema: { type: 'string' } };

const PATH_PARAMETER = /:(\w+)(?:\{[^}]*\})?/g;
/** Python's `re` cannot compile `\p{…}`, so its tools would refuse the whole document. The server still checks. */
function dropUnicodePattern({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  if (/\\p\{/i.test(jsonSchema.pattern ?? '')) delete jsonSchema.pattern;
}

/** As a schema is sent, not as it is parsed: a reply may then gain fields without breaking a client. */
const AS_SENT = { io: 'input', unrepresentable: 'any', override: dropUnicodePattern } as const;
const uri = (name: string): string => `#/components/schemas/${name}`;
const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

/** `POST /runs/:id/result` is `postRunsByIdResult`. */
const operationIdOf = ({ method, path }: Route): string =>
  method.toLowerCase() + path.replace(PATH_PARAMETER, 'by/$1').split(/\W+/).map(capitalised).join('');

function parametersOf({ path, query, appends }: Route): { name: string }[] {
  const { properties = {}, required = [] } = query ? z.toJSONSchema(query, AS_SENT) : {};
  return [
    ...[...path.matchAll(PATH_PARAMETER)].map(([, name = '']) => ({
      name,
      in: 'path',
      required: true,
      schema: { type: 'string' },
    })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: 'query',
      required: required.includes(name),
      schema,
    })),
    ...(appends ? [IDEMPOTENCY_KEY] : []),
  ];
}

export function openApiDocument(routes: readonly Route[]): object {
  const registry = z.registry<{ id: string }>();
  const contentOf = (schema: z.ZodType, id: string): object => {
    if (!registry.has(schema)) registry.add(schema, { id });
    return { 'application/json': { schema: { $ref: uri(registry.get(schema)?.id ?? id) } } };
  };
  for (const [id, schema] of Object.entries(SHARED)) registry.add(schema, { id });

  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) {
    const { method, summary, body, reply, streams, status = 200 } = route;
    const [path, operationId] = [route.path.replace(PATH_PARAMETER, '{$1}'), operationIdOf(route)];
    const parameters = parametersOf(route);
    const name = capitalised(operationId);
    const success = {
      description: 'It succeeded.',
      headers: parameters.some((parameter) => parameter.name === 'cursor') ? { Link: LINK } : undefined,
      content: reply ? contentOf(reply, `${name}Reply`) : { [streams ? 'text/event-stream' : '*/*']: {} },
    };
    const operation = {
      operationId,
      summary,
      tags: [path.split('/')[1]],
      parameters,
      requestBody: body && { required: true, content: contentOf(body, `${name}Request`) },
      responses: {
        [status]: success,
        default: { description: 'It was refused.', content: contentOf(errorSchema, 'Error') },
      },
    };
    paths[path] = { ...paths[path], [method.toLowerCase()]: operation };
  }

  const { schemas } = z.toJSONSchema(registry, { ...AS_SENT, uri });
  return {
    openapi: '3.1.0',
    info: {
      title: 'AIP',
      version: VERSION,
      description: DESCRIPTION,
      license: { name: 'Apache-2.0', identifier: 'Apache-2.0' },
    },
    servers: [{ url: '/' }],
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      // An `$id` would make each schema a document of its own, in which the references lead nowhere.
      schemas: Object.fromEntries(
        Object.entries(schemas).map(([id, { $id: _id, $schema: _, ...schema }]) => [id, schema]),
      ),
    },
  };
}
