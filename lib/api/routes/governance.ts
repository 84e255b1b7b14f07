import * as z from 'zod';
import { jsonObjectSchema } from '../../engine/log/events.ts';
import { toCsv } from '../../protocol/csv.ts';
import {
  governanceQuery,
  queryListingSchema,
  removedQuerySchema,
  storeQueryRequest,
} from '../../protocol/governance/governance.ts';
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
    summary: "Give a governance query's rows, as JSON or CSV",
    query: governanceQuery.extend({ format: z.enum(['json', 'csv']).default('json') }),
    reply: z.array(jsonObjectSchema),
    async handle({ service, caller, param, query }) {
      const rows = await service.governance.rows(caller, param('query'), query);
      const headers = { 'content-type': 'text/csv; charset=utf-8', 'x-content-type-options': 'nosniff' };
      return query.format === 'csv' ? new Response(toCsv(rows), { headers }) : rows;
    },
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
