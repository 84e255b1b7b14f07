import type { Reply } from '../../../lib/engine/outcome-schema.ts';
import type { Aip } from './aip.ts';
import { CALM } from './journey.ts';

/** A run of billing-support that a model finds calm, with this much confidence. */
export async function propose(aip: Aip, tone: number): Promise<Reply> {
  const attribution = { resolver: 'llm', model: 'test-model', confidence: { billing: 0.98, tone } };
  return aip.answer(
    await aip.start('billing-support', { message: CALM }),
    { billing: true, tone: 'calm' },
    attribution,
  );
}

/** Five runs that pass a threshold of 0.6. Two of them would not pass 0.8. */
export async function seedTones(aip: Aip): Promise<{ doubtful: string[] }> {
  const doubtful = [(await propose(aip, 0.65)).run_id, (await propose(aip, 0.79)).run_id];
  for (const tone of [0.8, 0.9, 1]) await propose(aip, tone);
  return { doubtful };
}
