import * as z from 'zod';
import { nodeSchema } from '../../engine/outcome-schema.ts';
import { inMib, LIMITS } from '../../format/limits.ts';
import { skillFile } from '../../host/upload.ts';
import {
  capabilitiesSchema,
  catalogEntrySchema,
  catalogQuery,
  filesQuery,
  manifestSchema,
  peekRequest,
  pinnedSchema,
  pinRequest,
  publishedSchema,
  publishRequest,
  retiredSchema,
  retireRequest,
  revisionInfoSchema,
  searchHitSchema,
  searchQuery,
} from '../../protocol/catalog/catalog.ts';
import { paged, type Route, route } from '../route.ts';

/** Base64 takes four bytes for three, and each file has a path. */
export const UPLOAD_LIMIT = {
  bytes: Math.ceil((LIMITS.skillBytes * 4) / 3) + LIMITS.skillFiles * 1_100,
  refusal: `The skill is over the limit of ${inMib(LIMITS.skillBytes)}.`,
};

/** A skill's file may be HTML, and must never run as a page of this origin. */
export const download = (body: BodyInit, type: string, filename: string): Response =>
  new Response(body, {
    headers: {
      'content-type': type,
      'content-disposition': `attachment; filename*=UTF-8''${encodeURIComponent(filename).replace(/['()*]/g, '_')}`,
      'content-security-policy': "sandbox; default-src 'none'",
      'x-content-type-options': 'nosniff',
    },
  });

export const catalogRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/catalog',
    summary: 'List the names, with their revisions',
    query: catalogQuery,
    reply: z.array(catalogEntrySchema),
    handle: async ({ service, caller, query, context }) => paged(await service.catalog.list(caller, query), context),
  }),
  route({
    method: 'GET',
    path: '/catalog/search',
    summary: 'Find procedures by words, best first',
    query: searchQuery,
    reply: z.array(searchHitSchema),
    // Without a query, the path is that of a procedure named "search".
    handle: ({ service, caller, query: { q, limit } }) =>
      q === undefined ? service.catalog.info(caller, 'search') : service.catalog.search(caller, q, limit),
  }),
  route({
    method: 'POST',
    path: '/catalog',
    summary: "Publish a skill's files as a revision",
    body: publishRequest,
    reply: publishedSchema,
    status: 201,
    bodyLimit: UPLOAD_LIMIT,
    action: 'catalog.change',
    handle: ({ service, caller, body: { files, directories } }) =>
      service.publishing.publish(caller, {
        directories,
        files: files.map(skillFile),
      }),
  }),
  route({
    method: 'GET',
    path: '/catalog/:ref',
    summary: 'Describe a procedure: its input, steps and files',
    reply: revisionInfoSchema,
    handle: ({ service, caller, param }) => service.catalog.info(caller, param('ref')),
  }),
  route({
    method: 'GET',
    path: '/catalog/:ref/files',
    summary: "List a revision's files, or with archive=tar download them",
    query: filesQuery,
    reply: manifestSchema,
    async handle({ service, caller, param, query }) {
      if (!query.archive) return service.catalog.manifest(caller, param('ref'));
      const { name, revision, manifest, files } = await service.catalog.contents(caller, param('ref'));
      const { createArchive } = await import('../archive.ts');
      return download(createArchive({ name, revision, files: manifest }, files), 'application/x-tar', `${name}.tar`);
    },
  }),
  route({
    method: 'GET',
    path: '/catalog/:ref/files/:path{.+}',
    summary: "Download one file's exact bytes",
    async handle({ service, caller, param }) {
      const { path, bytes } = await service.catalog.file(caller, param('ref'), param('path'));
      return download(
        bytes as Uint8Array<ArrayBuffer>,
        'application/octet-stream',
        path.slice(path.lastIndexOf('/') + 1),
      );
    },
  }),
  route({
    method: 'POST',
    path: '/catalog/:name/pin',
    summary: 'Make a name resolve to one revision, or with null to its latest',
    body: pinRequest,
    reply: pinnedSchema,
    handle: ({ service, caller, param, body }) => service.publishing.pin(caller, param('name'), body.revision),
  }),
  route({
    method: 'POST',
    path: '/catalog/:name/retire',
    summary: 'Take a revision out of use, and keep its record',
    body: retireRequest,
    reply: retiredSchema,
    handle: ({ service, caller, param, body }) => service.publishing.retire(caller, param('name'), body.revision),
  }),
  route({
    method: 'GET',
    path: '/procedures/:ref/capabilities',
    summary: 'Say what this server does for a procedure',
    reply: capabilitiesSchema,
    handle: ({ service, caller, param }) => service.catalog.capabilities(caller, param('ref')),
  }),
  route({
    method: 'POST',
    path: '/procedures/:ref/peek',
    summary: 'Show the step that follows another, without starting a run',
    body: peekRequest,
    reply: nodeSchema,
    handle: ({ service, caller, param, body }) => service.catalog.peek(caller, param('ref'), body),
  }),
];
