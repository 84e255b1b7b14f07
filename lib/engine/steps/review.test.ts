import { describe, expect, test } from 'vitest';
import { choice, decision, end, NOUL, procedureOf, SCORE, task } from '../../format/testing/skills.ts';
import { replySchema } from '../outcome-schema.ts';
import { Driver, REVIEWER, refusalOf } from '../testing/driver.ts';

const QUESTIONS = { billing: NOUL, tone: choice('angry', 'calm'), urgency: SCORE };
const ANSWERS = { billing: true, tone: 'calm', urgency: 0 };
const procedure = procedureOf([
  decision('ask', {}, QUESTIONS, 'end'),
  end({ billing: 'boolean', tone: 'string', urgency: 'integer' }),
]);

const byModel = (confidence, rest = {}) => ({
  attribution: {
    resolver: 'typesafe',
    model: 'm1',
    confidence: { billing: 1, tone: 1, urgency: 1, ...confidence },
    ...rest,
  },
});

test.each([
  ['billing', 'true'],
  ['billing', 1],
  ['tone', 'Calm'],
  ['tone', null],
  ['urgency', 3],
  ['urgency', -1],
  ['urgency', 0.5],
  ['urgency', '0'],
  ['unasked', true],
])('%s cannot be answered %j', (name, value) => {
  expect(refusalOf(() => new Driver(procedure).answer({ ...ANSWERS, [name]: value }))).toMatchObject({
    kind: 'invalid_input',
    missing: [],
    invalid: [name],
  });
});

describe('thresholds', () => {
  test.each([
    ['billing', undefined, 0.65, false],
    ['billing', undefined, 0.6499, true],
    ['billing', undefined, 0.64996, false],
    ['billing', undefined, 0.64994, true],
    ['billing', 0.2, 0.7, false],
    ['billing', 0.2, 0.6999, true],
    ['billing', 0, 0.5, false],
    ['billing', 0.5, 1, false],
    ['billing', 0.5, 0.9999, true],
    ['billing', 0.6, 1, true],
    ['tone', undefined, 0.6, false],
    ['tone', undefined, 0.5999, true],
    ['tone', 0.8, 0.7 + 0.1, false],
    ['tone', 0, 0, false],
    ['tone', 1, 1, false],
    ['tone', 1, 0.9999, true],
    ['urgency', undefined, 0.6, false],
    ['urgency', undefined, 0.5999, true],
    ['urgency', 0.9, 0.9, false],
    ['urgency', 0.9, 0.8999, true],
    ['billing', 0, null, true],
    ['tone', 0, null, true],
  ])('%s, threshold %s, confidence %s: review is %s', (name, threshold, confidence, reviewed) => {
    const driver = new Driver(
      procedureOf([decision('ask', {}, QUESTIONS, 'end', { thresholds: { [name]: threshold } }), end()]),
    );
    const { review = [] } = driver.answer(ANSWERS, byModel({ [name]: confidence }));
    expect(review.map(({ question }) => question)).toEqual(reviewed ? [name] : []);
    expect(driver.status).toBe(reviewed ? 'paused' : 'done');
  });

  test('a model that gives no confidence is reviewed on every question', () => {
    const { review } = new Driver(procedure).answer(ANSWERS, { attribution: { resolver: 'llm', model: 'm1' } });
    expect(review).toMatchObject(Object.keys(QUESTIONS).map((question) => ({ question, confidence: null })));
  });

  test('a manual answer is never reviewed', () => {
    expect(new Driver(procedure).answer(ANSWERS, { attribution: { resolver: 'manual' } }).done).toBe(true);
  });
});

describe('a review', () => {
  const proposed = { ...ANSWERS, billing: false };
  const unsure = byModel({ billing: 0.55, tone: 0.4 }, { probabilities: { tone: { angry: 0.45, calm: 0.55 } } });
  const underReview = () => {
    const driver = new Driver(procedure);
    driver.answer(proposed, unsure);
    return driver;
  };

  test('says why, and leaves the state alone', () => {
    const { reply, run, types } = underReview();
    expect(replySchema.parse(reply)).toMatchObject({
      paused: 'review',
      model: 'm1',
      proposed_answers: proposed,
      steps: [],
    });
    expect(reply.review).toEqual([
      { question: 'billing', type: 'noul', threshold: 0.15, reason: 'within 0.15 of 0.5', noul: 0.45 },
      {
        question: 'tone',
        type: 'choice',
        threshold: 0.6,
        reason: 'confidence below 0.6',
        confidence: 0.4,
        probabilities: { angry: 0.45, calm: 0.55 },
      },
    ]);
    expect([run.state.size, types]).toEqual([0, ['start', 'proposal']]);
  });

  test.each([[{}], [{ tone: undefined }]])('is accepted with %o', (overrides) => {
    expect(underReview().answer(overrides).state).toEqual(proposed);
  });

  test('may override any answer, and records the proposal and the reviewer', () => {
    const driver = underReview();
    driver.answer({ urgency: 2 }, {}, REVIEWER);
    expect(driver.history[0]).toMatchObject({
      result: { answers: { ...proposed, urgency: 2 } },
      attribution: { ...unsure.attribution, reviewed: true, proposed },
      actor: REVIEWER,
    });
  });

  test.each([[{ tone: 'sad' }], [{ other: 1 }], [null], [true]])('refuses the override %j', (overrides) => {
    expect(refusalOf(() => underReview().answer(overrides)).kind).toBe('invalid_input');
  });

  test('is not settled by silence, or by a model', () => {
    expect(refusalOf(() => underReview().retry()).message).toContain('send {}');
    expect(refusalOf(() => underReview().answer({}, byModel({}))).invalid).toEqual(['attribution']);
  });

  test('that its sender has already done is recorded as theirs', () => {
    const driver = new Driver(procedure);
    expect(driver.answer(ANSWERS, byModel({ billing: 0.5 }, { reviewed: true, proposed })).done).toBe(true);
    expect(driver.history[0].attribution).toMatchObject({ reviewed: true, proposed });
  });
});

describe('a malformed attribution', () => {
  test.each([
    ['text', 'mapping'],
    [{ resolver: 'oracle' }, '"resolver" must be one of'],
    [{ resolver: 'llm', mood: 'sure' }, 'Unknown key "mood"'],
    [{ resolver: 'manual', model: 'm1' }, 'a manual answer'],
    [{ resolver: 'manual', confidence: { tone: 1 } }, 'a manual answer'],
    [{ resolver: 'llm', confidence: { tone: 1.1 } }, 'at most 1'],
    [{ resolver: 'llm', confidence: { other: 1 } }, 'no question "other"'],
    [{ resolver: 'llm', probabilities: { tone: { sad: 1 } } }, '"sad" is no answer'],
    [{ resolver: 'llm', reviewed: true }, 'go together'],
    [{ resolver: 'llm', proposed: ANSWERS }, 'go together'],
    [{ resolver: 'llm', reviewed: true, proposed: { billing: true } }, '"tone" is missing'],
  ])('%j is refused', (attribution, says) => {
    expect(refusalOf(() => new Driver(procedure).answer(ANSWERS, { attribution }))).toMatchObject({
      kind: 'invalid_input',
      invalid: ['attribution'],
      message: expect.stringContaining(says),
    });
  });

  test('a task cannot have been reviewed', () => {
    const driver = new Driver(procedureOf([task('a', {}, { x: 'string' }, 'end'), end()]));
    expect(
      refusalOf(() => driver.answer({ x: '' }, { attribution: { resolver: 'llm', reviewed: true, proposed: {} } }))
        .invalid,
    ).toEqual(['attribution']);
  });
});
