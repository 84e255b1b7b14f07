import { freshServer } from '../support/backend.mjs';
import { limitRow, median, ms, timed } from '../support/measure.mjs';
import { skillOf, task, uploadOf, word, words } from '../support/workloads.mjs';

const PROCEDURES = 10_000;

/** @param {import('../support/backend.mjs').Options} options */
export default async function* search(options) {
  const { call } = await freshServer(options);
  const publishing = await timed(async () => {
    for (let index = 0; index < PROCEDURES; index++) {
      const files = skillOf(`${word()}-${index}`, [task('work', {}, { result: 'string' }, 'end')]);
      await call(
        '/catalog',
        uploadOf({ ...files, 'SKILL.md': files['SKILL.md'].replace('description: ', 'description: customer ') }),
      );
    }
  });
  yield { work: 'Publish a small skill', result: ms(publishing / PROCEDURES) };
  yield limitRow(
    'Search among 10,000 procedures, three words',
    await median(200, () => call(`/catalog/search?q=${encodeURI(words(3))}`)),
    10,
  );
  yield limitRow(
    'The same, for a word that all of them have',
    await median(50, () => call('/catalog/search?q=customer')),
    10,
  );
  yield {
    work: 'The same, for a sentence of twenty words',
    result: ms(await median(50, () => call(`/catalog/search?q=${encodeURI(`customer ${words(19)}`)}`))),
  };
  yield { work: 'A page of 1,000 names', result: ms(await median(10, () => call('/catalog'))) };
}
