export const SCOPES = ['read', 'run', 'work', 'review', 'publish', 'admin'] as const;
export type Scope = (typeof SCOPES)[number];

export const SCOPE_MEANINGS: Record<Scope, string> = {
  read: 'see the catalog, every run and governance',
  run: "see the catalog; start runs, and see and answer one's own",
  work: 'run the scripts and models of any delegated run',
  review: 'see, answer and cancel any run',
  publish: 'publish, pin and retire',
  admin: 'manage users, tokens and stored Cypher',
};
