import type { Command } from 'commander';
import type { AgentOptions } from '../../client/index.ts';

export interface AgentFlags {
  agent?: string;
  agentSteps?: string[];
}

const names = (list: string, earlier: string[] = []): string[] => [...earlier, ...list.split(/[,\s]+/).filter(Boolean)];

export const withAgentFlags = (command: Command): Command =>
  command
    .option('--agent <model>', 'a chat model performs the client tasks that --agent-steps names')
    .option('--agent-steps <names>', 'those steps, with commas between them', names)
    .hook('preAction', () => {
      const { agent, agentSteps } = command.opts<AgentFlags>();
      if (Boolean(agent) !== Boolean(agentSteps?.length))
        command.error('error: --agent and --agent-steps go together: a model performs only the tasks that you name');
    });

export const agentOptions = ({ agent, agentSteps = [] }: AgentFlags): AgentOptions | undefined =>
  agent ? { model: agent, steps: agentSteps } : undefined;
