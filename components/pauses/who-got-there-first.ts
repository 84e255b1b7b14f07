import type { Entry } from '@/lib/engine/log/events.ts';

const DEEDS: Record<Entry['type'], (step: string) => string> = {
  start: () => 'started the run',
  step: (step) => `answered ${step}`,
  inherited: (step) => `took over ${step} from another run`,
  proposal: (step) => `sent a model's answer to ${step}`,
  claim: (step) => `began the script of ${step}`,
  failure: (step) => `reported that ${step} failed`,
  retry: (step) => `retried ${step}`,
  cancel: () => 'cancelled the run',
};

/** Who moved a run on from `version`, if anyone has. */
export function whoGotThereFirst(log: readonly Entry[], version: number): string | undefined {
  const entry = log[version];
  return entry && `${entry.actor.name} ${DEEDS[entry.type](entry.step)} first.`;
}
