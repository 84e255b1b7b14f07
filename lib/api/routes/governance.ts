import * as z from 'zod';
import { jsonObjectSchema } from '../../engine/events.ts';
import {
  governanceQuery,
  queryListingSchema,
  removedQuerySchema,
  storeQueryRequest,
} from '../../protocol/governance.ts';
import { type Route, route } from '../route.ts';

export const governanceRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/governance',
    summary: 'List the governance queries',
    reply: z.array(queryListingSchema),
    handle: ({ service, caller }) => service.governance.list(caller),
  }),
  route({
    method: 'GET',
    path: '/governance/:query',
    summary: "Give a governance query's rows",
    query: governanceQuery,
    reply: z.array(jsonObjectSchema),
    handle: ({ service, caller, param, query }) => service.governance.rows(caller, param('query'), query),
  }),
  route({
    method: 'PUT',
    path: '/governance/:query',
    summary: 'Store a read-only Cypher query (Neo4j)',
    body: storeQueryRequest,
    reply: queryListingSchema,
    handle: ({ service, caller, param, body }) => service.governance.store(caller, param('query'), body),
  }),
  route({
    method: 'DELETE',
    path: '/governance/:query',
    summary: 'Remove a stored query (Neo4j)',
    reply: removedQuerySchema,
    handle: ({ service, caller, param }) => service.governance.remove(caller, param('query')),
  }),
];
