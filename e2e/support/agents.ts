import { modelServer } from '../../lib/models/testing/model-server.ts';
import { machine } from './machine.ts';

export { agentOf } from '../../lib/agents/testing/agents.ts';

/** Gives the last message back, less its one typo. */
const corrector = ({ messages }) => messages.at(-1).text.replaceAll('teh', 'the');

/** A machine whose every provider, and pack registry, is one scripted server on loopback. */
export async function agentMachine(files = {}, { script = corrector, server, variables } = {}) {
  const { env, requests, url } = await modelServer(script);
  const box = machine(server, { ...env, AIPACK_REGISTRY: url, VISUAL: 'true', ...variables });
  box.write(files);
  return { ...box, requests };
}
