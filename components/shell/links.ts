import { type Params, path, withParams } from '../api/http.ts';

/** The address of every screen. */
export const links = {
  catalog: '/console',
  procedure: (name: string, params?: Params) => withParams(path`/console/catalog/${name}`, params),
  source: (name: string, params?: Params) => withParams(path`/console/catalog/${name}/source`, params),
  revisions: (name: string, params?: Params) => withParams(path`/console/catalog/${name}/revisions`, params),
  editor: (name: string, params?: Params) => withParams(path`/console/editor/${name}`, params),
  start: (params?: Params) => withParams('/console/run', params),
  run: (id: string, params?: Params) => withParams(path`/console/runs/${id}`, params),
  history: (params?: Params) => withParams('/console/runs', params),
  inbox: '/console/inbox',
  governance: (query = '', params?: Params) => withParams(`/console/governance${query && path`/${query}`}`, params),
  server: '/console/server',
  signIn: (params?: Params) => withParams('/console/sign-in', params),
};
