import { type Route, route } from '../route.ts';

export const metricsRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/metrics',
    summary: "Give this process's metrics, as Prometheus text",
    async handle({ service, caller }) {
      const { text, contentType } = await service.metrics.read(caller);
      return new Response(text, { headers: { 'content-type': contentType } });
    },
  }),
];
