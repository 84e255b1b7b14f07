import { dueWorkQuery, overdueReportSchema } from '../../protocol/runs/due-work.ts';
import { type Route, route } from '../route.ts';

export const monitoringRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/metrics',
    summary: "Give this process's metrics, as Prometheus text",
    async handle({ service, caller }) {
      const { text, contentType } = await service.metrics.read(caller);
      return new Response(text, { headers: { 'content-type': contentType } });
    },
  }),
  route({
    method: 'GET',
    path: '/due-work',
    summary: 'List the due work that is overdue, with why it fails',
    query: dueWorkQuery,
    reply: overdueReportSchema,
    handle: ({ service, caller, query }) => service.dispatcher.overdue(caller, query.limit),
  }),
];
