import * as z from 'zod';
import { actorSchema, jsonObjectSchema } from '../../engine/log/events.ts';
import { pageQuery } from '../paging.ts';
import { SCOPES } from './scopes.ts';

const text = z.string();
const scopes = z.array(z.enum(SCOPES));

export const principalSchema = actorSchema
  .omit({ token_id: true })
  .extend({ scopes, disabled: z.boolean(), created_at: text });

const password = text.min(10).max(1_000);

export const addPrincipalRequest = z.strictObject({
  name: text.regex(
    /^[\p{L}\p{N}][\p{L}\p{N}._@+-]{0,99}$/u,
    'must be up to 100 letters, digits and . _ @ + -, with no spaces',
  ),
  kind: actorSchema.shape.kind.default('user'),
  scopes: scopes.default(['run']),
  /** For signing in to the console; users only. */
  password: password.optional(),
});

export const changePrincipalRequest = z.strictObject({ scopes: scopes.optional(), password: password.optional() });

export const tokenSchema = z.object({
  id: text,
  /** The name of the user or service that it belongs to. */
  principal: text,
  label: text,
  scopes,
  created_at: text,
  expires_at: text.nullable(),
  revoked: z.boolean(),
});

export const createTokenRequest = z.strictObject({
  /** The caller, by default. */
  principal: text.optional(),
  label: text.max(200).default(''),
  /** All of its owner's, by default. */
  scopes: scopes.min(1).optional(),
  expires_in_days: z.number().positive().max(36_500).optional(),
});
/** The only time that the secret is shown. */
export const createdTokenSchema = tokenSchema.extend({ token: text });

export const signInLinkSchema = z.object({ path: text, expires_at: text });
export const whoAmISchema = z.object({ actor: actorSchema, scopes, backend: text, version: text, demo: z.boolean() });

export const adminLogQuery = pageQuery(100).extend({ name: text.optional() });
export const adminEntrySchema = z.object({
  seq: z.int(),
  at: text,
  actor: actorSchema,
  action: z.enum([
    'publish',
    'pin',
    'unpin',
    'retire',
    'add_principal',
    'change_principal',
    'disable_principal',
    'create_token',
    'revoke_token',
    'create_link',
    'sign_in',
    'sign_out',
    'store_query',
    'remove_query',
  ]),
  /** The procedure that it concerns, if any. */
  name: text.nullable(),
  detail: jsonObjectSchema,
});

export type Principal = z.output<typeof principalSchema>;
export type AddPrincipalRequest = z.input<typeof addPrincipalRequest>;
export type ChangePrincipalRequest = z.output<typeof changePrincipalRequest>;
export type Token = z.output<typeof tokenSchema>;
export type CreateTokenRequest = z.input<typeof createTokenRequest>;
export type CreatedToken = z.output<typeof createdTokenSchema>;
export type SignInLink = z.output<typeof signInLinkSchema>;
export type WhoAmI = z.output<typeof whoAmISchema>;
export type AdminEntry = z.output<typeof adminEntrySchema>;
export type AdminLogQuery = z.output<typeof adminLogQuery>;
