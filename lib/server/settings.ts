import * as z from 'zod';
import { readBoolean, readNumber } from '../format/values.ts';

/** Flags and variables are text; so, sometimes, is what people put in the file. */
const orText = <Schema extends z.ZodType>(read: (text: string) => unknown, schema: Schema) =>
  z.preprocess((value) => (typeof value === 'string' ? (read(value.trim()) ?? value) : value), schema);

const word = <const Words extends readonly [string, ...string[]]>(words: Words) =>
  orText((text) => text.toLowerCase(), z.enum(words));
const text = z.string().min(1);
const token = z.string().regex(/^[!-~]+$/, 'must be printable ASCII with no spaces, and not empty');

const NEO4J_URI = /^(neo4j|bolt)(\+s|\+ssc)?:\/\/[^@\s]+$/;
const neo4jUri = z
  .string()
  .regex(NEO4J_URI, 'must be an address such as neo4j+s://host, with no user or password in it');

const origin = z
  .string()
  .refine(
    (value) => /^https?:\/\/[^/*\s]+\/?$/i.test(value) && URL.canParse(value),
    'must be an origin, such as "https://app.example.com"',
  )
  .transform((value) => new URL(value).origin);

export const TABLES = {
  server: z.strictObject({
    host: text.default('127.0.0.1'),
    port: orText(readNumber, z.int().min(0).max(65_535)).default(8000),
    token: token.optional(),
    read_token: token.optional(),
    audit_key_file: text.optional(),
    localhost_open: orText(readBoolean, z.boolean()).default(false),
    allow_origins: orText((list) => list.split(/[\s,]+/).filter(Boolean), z.array(origin)).default([]),
    log_level: orText(
      (level) => ({ warning: 'warn', critical: 'fatal' })[level.toLowerCase()],
      word(['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent']),
    ).default('info'),
  }),
  backend: z.strictObject({
    kind: word(['filesystem', 'neo4j']).default('filesystem'),
    root: text.optional(),
    uri: neo4jUri.optional(),
    user: text.default('neo4j'),
    password: z.string().optional(),
    database: text.optional(),
    /** Files written for the original server have this. Procedures here are read from the store. */
    cache_dir: text.optional(),
  }),
  oidc: z.strictObject({
    issuer: z.url({ protocol: /^https?$/, error: "must be the provider's address" }),
    client_id: text,
    client_secret: text,
    name: text.default('single sign-on'),
  }),
};

export const settingsSchema = z.strictObject(TABLES).partial({ oidc: true });
export type Settings = z.output<typeof settingsSchema>;

export interface Source {
  table: keyof Settings;
  key: string;
  flag?: string;
  variable: string;
}

const source = <Table extends keyof Settings>(
  table: Table,
  key: keyof NonNullable<Settings[Table]> & string,
  flag: string | undefined,
  variable: string,
): Source => ({
  table,
  key,
  flag,
  variable,
});

/** Each setting's name as a flag and as a variable. */
export const SOURCES: readonly Source[] = [
  source('server', 'host', 'host', 'AIP_SERVER_HOST'),
  source('server', 'port', 'port', 'AIP_SERVER_PORT'),
  source('server', 'token', 'token', 'AIP_SERVER_TOKEN'),
  source('server', 'read_token', 'read-token', 'AIP_SERVER_READ_TOKEN'),
  source('server', 'audit_key_file', undefined, 'AIP_SERVER_AUDIT_KEY_FILE'),
  source('server', 'localhost_open', 'localhost-open', 'AIP_SERVER_LOCALHOST_OPEN'),
  source('server', 'allow_origins', 'allow-origin', 'AIP_SERVER_ALLOW_ORIGINS'),
  source('server', 'log_level', 'log-level', 'AIP_SERVER_LOG_LEVEL'),
  source('backend', 'kind', 'backend', 'AIP_BACKEND'),
  source('backend', 'root', 'root', 'AIP_BACKEND_ROOT'),
  source('backend', 'uri', 'uri', 'NEO4J_URI'),
  source('backend', 'user', 'user', 'NEO4J_USERNAME'),
  source('backend', 'password', 'password', 'NEO4J_PASSWORD'),
  source('backend', 'database', 'database', 'NEO4J_DATABASE'),
  source('backend', 'cache_dir', 'cache-dir', 'AIP_CACHE_DIR'),
  source('oidc', 'issuer', undefined, 'AIP_OIDC_ISSUER'),
  source('oidc', 'client_id', undefined, 'AIP_OIDC_CLIENT_ID'),
  source('oidc', 'client_secret', undefined, 'AIP_OIDC_CLIENT_SECRET'),
  source('oidc', 'name', undefined, 'AIP_OIDC_NAME'),
];
