import * as z from 'zod';
import { VERSION } from '../../host/package.ts';
import {
  addPrincipalRequest,
  adminEntrySchema,
  adminLogQuery,
  createdTokenSchema,
  createTokenRequest,
  principalSchema,
  signInLinkSchema,
  tokenSchema,
  whoAmISchema,
} from '../../protocol/access.ts';
import { paged, type Route, route } from '../route.ts';

export const accessRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/access/me',
    summary: 'Say who the caller is, and what server this is',
    reply: whoAmISchema,
    handle: async ({ service, caller: { actor, scopes } }) => ({
      actor,
      scopes,
      backend: service.store.backend,
      version: VERSION,
    }),
  }),
  route({
    method: 'GET',
    path: '/access/users',
    summary: 'List users and services',
    reply: z.array(principalSchema),
    handle: ({ service, caller }) => service.access.principals(caller),
  }),
  route({
    method: 'POST',
    path: '/access/users',
    summary: 'Add a user or a service',
    body: addPrincipalRequest,
    reply: principalSchema,
    status: 201,
    handle: ({ service, caller, body }) => service.access.addPrincipal(caller, body),
  }),
  route({
    method: 'POST',
    path: '/access/users/:name/disable',
    summary: 'Shut a user or service out, with all its tokens and sessions',
    reply: principalSchema,
    handle: ({ service, caller, param }) => service.access.disablePrincipal(caller, param('name')),
  }),
  route({
    method: 'GET',
    path: '/access/tokens',
    summary: 'List tokens, without their secrets',
    reply: z.array(tokenSchema),
    handle: ({ service, caller }) => service.access.tokens(caller),
  }),
  route({
    method: 'POST',
    path: '/access/tokens',
    summary: 'Make a token, and show its secret once',
    body: createTokenRequest,
    reply: createdTokenSchema,
    status: 201,
    handle: ({ service, caller, body }) => service.access.createToken(caller, body),
  }),
  route({
    method: 'POST',
    path: '/access/tokens/:id/revoke',
    summary: 'Revoke a token, with the sessions that it opened',
    reply: tokenSchema,
    handle: ({ service, caller, param }) => service.access.revokeToken(caller, param('id')),
  }),
  route({
    method: 'POST',
    path: '/access/links',
    summary: 'Make a one-time link that signs the caller in to the console',
    reply: signInLinkSchema,
    status: 201,
    handle: ({ service, caller }) => service.sessions.createLink(caller),
  }),
  route({
    method: 'GET',
    path: '/access/log',
    summary: "Show the administrative log, newest first; with a name, one procedure's part",
    query: adminLogQuery,
    reply: z.array(adminEntrySchema),
    handle: async ({ service, caller, query, context }) => paged(await service.access.log(caller, query), context),
  }),
];
