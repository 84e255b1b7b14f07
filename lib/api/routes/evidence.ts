import { skillFile } from '../../host/upload.ts';
import { auditKeySchema, EXPORT_MEDIA_TYPE, exportQuery } from '../../protocol/evidence/audit.ts';
import { exportFileName } from '../../protocol/evidence/export-file-name.ts';
import { replayQuery, replayReportSchema, replayRequest } from '../../protocol/evidence/replay.ts';
import { type Route, route } from '../route.ts';
import { toStream } from '../streams.ts';
import { download, UPLOAD_LIMIT } from './catalog.ts';

export const evidenceRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/procedures/:ref/replay',
    summary: 'Say which recorded runs of its name a revision would have changed',
    query: replayQuery,
    reply: replayReportSchema,
    handle: ({ service, caller, param, query, signal }) =>
      service.replay.ofRevision(caller, param('ref'), query, signal()),
  }),
  route({
    method: 'POST',
    path: '/procedures/replay',
    summary: "Say which recorded runs a skill's files would have changed, without publishing them",
    body: replayRequest,
    reply: replayReportSchema,
    bodyLimit: UPLOAD_LIMIT,
    action: 'replay.read',
    handle: ({ service, caller, body: { files, directories, ...query }, signal }) =>
      service.replay.ofFiles(caller, { directories, files: files.map(skillFile) }, query, signal()),
  }),
  route({
    method: 'GET',
    path: '/audit/key',
    summary: "Show the public key that checks this server's exports",
    reply: auditKeySchema,
    handle: ({ service, caller }) => service.audit.key(caller),
  }),
  route({
    method: 'GET',
    path: '/audit/export',
    summary: 'Download runs, their revisions and the administrative log, as signed JSON Lines',
    query: exportQuery,
    async handle({ service, caller, query }) {
      const chunks = await service.audit.export(caller, query);
      return download(toStream(chunks), EXPORT_MEDIA_TYPE, exportFileName(query));
    },
  }),
];
