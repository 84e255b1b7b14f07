import type { Client } from '../../client/index.ts';

export const DEFAULT_SERVER = 'http://localhost:8000';
export const JSON_FLAG = ['--json', 'print JSON'] as const;

export interface JsonFlag {
  json?: boolean;
}

/** Each command loads only what it uses, so that the quick ones stay quick. */
export const client = async (): Promise<Client> => new (await import('../../client/index.ts')).Client();
