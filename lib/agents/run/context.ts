import path from 'node:path';
import type { Agent } from '../agent.ts';
import { identityOf } from '../target.ts';
import type { Table } from '../values.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** The release of AIPACK whose agents this runs. Packs check it before they start. */
const AIPACK_VERSION = '0.8.33';

/** The part of `CTX` that is the same in every run of an agent. */
export function agentContext({ name, file, pack }: Agent, workspace: Workspace): Table {
  return {
    AIPACK_VERSION,
    PWD: process.cwd(),
    SESSION_UID: workspace.sessionId,
    TMP_DIR: workspace.tmpDir,
    WORKSPACE_DIR: workspace.dir,
    WORKSPACE_AIPACK_DIR: workspace.aipackDir,
    BASE_AIPACK_DIR: workspace.baseDir,
    AGENT_NAME: name,
    AGENT_FILE_NAME: path.basename(file),
    AGENT_FILE_PATH: file,
    AGENT_FILE_DIR: path.dirname(file),
    AGENT_FILE_STEM: path.parse(file).name,
    ...(pack && {
      PACK_NAMESPACE: pack.namespace,
      PACK_NAME: pack.name,
      PACK_IDENTITY: identityOf(pack),
      PACK_REF: name,
      PACK_SUB_PATH: pack.sub || undefined,
      PACK_DIR: pack.dir,
      PACK_WORKSPACE_SUPPORT_DIR: workspace.supportDir(pack, 'workspace'),
      PACK_BASE_SUPPORT_DIR: workspace.supportDir(pack, 'base'),
    }),
  };
}
