import { sha256 } from '../../host/crypto.ts';

/** The heads that a client has seen and moved on from. They are folded into one hash, so its run file stays small. */
export interface Trail {
  versions: number[];
  digest: string;
}

const folded = (digest: string, head = ''): string => sha256(`${digest}\n${head}`);

export const extendTrail = (trail: Trail | undefined, version: number, head: string): Trail => ({
  versions: [...(trail?.versions ?? []), version],
  digest: folded(trail?.digest ?? '', head),
});

export const holdsTrail = (log: readonly { hash: string }[], { versions, digest }: Trail): boolean =>
  versions.reduce((before, version) => folded(before, log[version - 1]?.hash), '') === digest;
