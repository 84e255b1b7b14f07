import { describe, expect, test } from 'vitest';
import { end, router, script, skillOf, task } from '../../lib/format/testing/skills.ts';
import { agentMachine, agentOf } from '../support/agents.ts';
import { triage } from '../support/procedures.ts';
import { serve } from '../support/server.ts';

/** The outputs are read only beyond a router, and the skill declares no interpreter. */
function reviewSkill(stages) {
  const outputs = { verdict: 'string', faults: 'list[*]' };
  const steps = [
    script('review', { text: 'string' }, outputs, 'route', {
      script: 'scripts/review.aip',
      assets: ['assets/rules.md'],
    }),
    router('route', 'verdict', { good: 'end', bad: 'end' }),
    end(outputs),
  ];
  const skill = skillOf(steps, {
    'scripts/review.aip': agentOf(stages),
    'assets/rules.md': 'No typos.',
    'source/a.md': '',
  });
  return { ...skill, 'SKILL.md': skill['SKILL.md'].replace(/^requires:\n( .*\n)+/m, '') };
}

describe('an agent as a step', () => {
  test('runs on the inputs of a served step, and its outputs go on the record', async () => {
    const server = await serve();
    await server.publish(
      reviewSkill({
        Data: 'print("thinking"); return CTX.STEP_ASSETS',
        User: '{{data.rules}} {{input.text}}',
        Output:
          'aip.file.save("seen", tostring(os.getenv("AIP_TOKEN"))); return { verdict = ai_response.content, faults = {} }',
      }),
    );
    const box = await agentMachine({}, { server, script: ['good'] });
    const { json } = await box.aip('run', 'demo', '-i', { text: 'Café' });
    const result = { verdict: 'good', faults: [] };
    expect(json).toMatchObject({ done: true, state: result });
    expect(box.requests[0].messages).toEqual([{ role: 'user', text: 'No typos. Café\n' }]);
    expect(box.read('seen')).toBe('nil');
    const { history } = await server.get(`/runs/${json.run_id}`);
    expect(history[0]).toMatchObject({ step: 'review', input: { text: 'Café' }, result });
  });

  test('a reply must fit the outputs, and a failed step can be retried', async () => {
    const replies = [
      { status: 400, message: 'no credit' },
      '{"verdict": 1}',
      '```json\n{"verdict": "bad", "faults": ["teh"]}\n```',
    ];
    const box = await agentMachine({}, { script: replies });
    box.skill(reviewSkill({ User: '{{input.text}}' }));
    const { json } = await box.aip('run', './demo', '-i', { text: 'teh' });
    expect(json).toMatchObject({
      error: 'script_failed',
      stderr: expect.stringMatching(/review.aip: Model.*no credit/),
    });
    expect((await box.aip('resume', json.run_id)).json).toMatchObject({
      error: 'invalid_output',
      missing: ['faults'],
      invalid: ['verdict'],
    });
    expect((await box.aip('resume', json.run_id)).json.state).toEqual({ verdict: 'bad', faults: ['teh'] });
  });
});

describe('a procedure in an agent', () => {
  const mapping = (name) =>
    agentOf({
      Data: `local run = aip.procedure.run("${name}", { message = input })
        return aip.procedure.resume(run.run_id, { billing = true, tone = "angry" })`,
      User: '{{data.task}}',
      Output: 'aip.procedure.resume(data.run_id, { reply = aip.text.trim(ai_response.content) }).state.reply',
    });

  test.for(['demo', './demo'])('%s is run for each input', async (name) => {
    const server = await serve();
    await server.publish();
    const box = await agentMachine({ 'a.aip': mapping(name) }, { server });
    box.skill(triage());
    expect((await box.aip('run', 'a.aip', '-i', 'x', '--dry', 'req')).stderr).toContain('The dry run ends here');
    const { stdout } = await box.aip('run', 'a.aip', '-i', 'teh bill', '-i', 'a refund');
    expect(stdout.trim().split('\n').sort()).toEqual(['Answer a refund', 'Answer the bill']);
    expect(box.marks()).toHaveLength(2);
    expect((await server.get('/runs')).map(({ status }) => status)).toEqual(name === 'demo' ? ['done', 'done'] : []);
  });

  test('a failed step raises with what its script said', async () => {
    const box = await agentMachine({ 'a.aip': agentOf({ Output: 'aip.procedure.run("./demo", { text = "x" })' }) });
    box.skill(reviewSkill({ Output: '"Sure! Here it is."' }));
    expect((await box.aip('run', 'a.aip')).stderr).toMatch(/script_failed, run \w+\)\n.*this is not JSON/);
  });

  test('an empty table is a list where one is wanted, and a refusal raises', async () => {
    const types = { items: 'list[*]', extra: 'object' };
    const agent = agentOf({
      Output: `local run = aip.procedure.run("./demo", { items = {}, extra = {} })
        print(select(2, pcall(aip.procedure.resume, run.run_id, { kept = 1 })))
        print(select(2, pcall(aip.procedure.run, "./demo", { items = { 1 << 60 }, extra = {} })))
        return aip.procedure.resume(run.run_id, { kept = {} })`,
    });
    const box = await agentMachine({ 'agents/a.aip': agent });
    box.skill({
      ...skillOf([task('pick', types, { kept: 'list[*]' }, 'end'), end({ ...types, kept: 'list[*]' })]),
      'source/a.md': '',
    });
    const { stdout } = await box.aip('run', 'agents/a', '-v');
    const [mistyped, tooLarge, ...done] = stdout.split('\n');
    expect(mistyped).toMatch(/"kept" must be a list.*invalid_output, run \w+/);
    expect(tooLarge).toMatch(/items\[0\].*invalid_input/);
    expect(JSON.parse(done.join('')).state).toEqual({ items: [], extra: {}, kept: [] });
  });
});
