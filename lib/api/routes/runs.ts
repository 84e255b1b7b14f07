import * as z from 'zod';
import { replySchema } from '../../engine/outcome-schema.ts';
import {
  cancelRequest,
  claimRequest,
  forkRequest,
  jobSchema,
  logEntrySchema,
  logQuery,
  pauseQuery,
  pollRequest,
  recordQuery,
  renewalSchema,
  renewRequest,
  resultRequest,
  runRecordSchema,
  runSummarySchema,
  runsQuery,
  startRequest,
  workerSchema,
} from '../../protocol/runs/runs.ts';
import { nextPageLink, paged, type Route, route } from '../route.ts';
import { streamJson } from '../streams.ts';

export const runRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/runs',
    summary: 'Start a run, and go to its first pause',
    body: startRequest,
    reply: replySchema,
    status: 201,
    appends: true,
    handle: ({ service, caller, body, idempotency }) => service.commands.start(caller, body, idempotency),
  }),
  route({
    method: 'POST',
    path: '/runs/:id/result',
    summary: "Answer a pause or report a script's result; with no answer, retry a failed step",
    body: resultRequest,
    reply: replySchema,
    appends: true,
    handle: ({ service, caller, param, body, idempotency }) =>
      service.commands.answer(caller, param('id'), body, idempotency),
  }),
  route({
    method: 'POST',
    path: '/runs/:id/fork',
    summary: 'Start a new run from where this one stood before a step',
    body: forkRequest,
    reply: replySchema,
    status: 201,
    appends: true,
    handle: ({ service, caller, param, body, idempotency }) =>
      service.commands.fork(caller, param('id'), body, idempotency),
  }),
  route({
    method: 'POST',
    path: '/runs/:id/claim',
    summary: 'Take the lease on a script that waits to be run',
    body: claimRequest,
    reply: replySchema,
    appends: true,
    handle: ({ service, caller, param, body, idempotency }) =>
      service.commands.claim(caller, param('id'), body, idempotency),
  }),
  route({
    method: 'POST',
    path: '/runs/:id/renew',
    summary: 'Keep a lease, and learn of a cancellation',
    body: renewRequest,
    reply: renewalSchema,
    handle: ({ service, caller, param, body }) => service.commands.renew(caller, param('id'), body.version),
  }),
  route({
    method: 'POST',
    path: '/runs/:id/cancel',
    summary: 'End a run where it stands',
    body: cancelRequest,
    reply: replySchema,
    appends: true,
    handle: ({ service, caller, param, body, idempotency }) =>
      service.commands.cancel(caller, param('id'), body, idempotency),
  }),
  route({
    method: 'GET',
    path: '/runs',
    summary: 'List runs, newest first',
    query: runsQuery,
    reply: z.array(runSummarySchema),
    handle: async ({ service, caller, query, context }) => paged(await service.runs.list(caller, query), context),
  }),
  route({
    method: 'GET',
    path: '/runs/:id',
    summary: 'Show a run: its pause, state and history',
    query: recordQuery,
    reply: runRecordSchema,
    handle: async ({ service, caller, param, query }) =>
      streamJson(await service.runs.record(caller, param('id'), query)),
  }),
  route({
    method: 'GET',
    path: '/runs/:id/pause',
    summary: 'Show where a run stands, or wait for it to move',
    query: pauseQuery,
    reply: replySchema,
    handle: ({ service, caller, param, query, signal }) => service.runs.pause(caller, param('id'), query, signal()),
  }),
  route({
    method: 'GET',
    path: '/runs/:id/log',
    summary: "Show every entry of a run's log; with encoding=stored, as the text that was hashed",
    query: logQuery,
    reply: z.array(logEntrySchema),
    async handle({ service, caller, param, query, context }) {
      const { items, next } = await service.runs.log(caller, param('id'), query);
      return streamJson(items, nextPageLink(next, context));
    },
  }),
  route({
    method: 'GET',
    path: '/workers',
    summary: 'List the workers that are connected',
    reply: z.array(workerSchema),
    handle: ({ service, caller }) => service.workers.list(caller),
  }),
  route({
    method: 'POST',
    path: '/workers/poll',
    summary: 'Wait for delegated runs whose scripts can be claimed',
    body: pollRequest,
    reply: z.array(jobSchema),
    handle: ({ service, caller, body, signal }) => service.workers.poll(caller, body, signal()),
  }),
  route({
    method: 'DELETE',
    path: '/workers/:name',
    summary: 'Say that a worker has stopped, which frees its runs',
    handle: ({ service, caller, param }) => service.workers.leave(caller, param('name')).then(() => ({})),
  }),
];
