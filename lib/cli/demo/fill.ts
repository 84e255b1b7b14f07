import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { runScript } from '../../client/scripts/run-script.ts';
import { exampleDir, exampleNames } from '../../client/skills/examples.ts';
import { loadSkill } from '../../client/skills/folder.ts';
import type { PauseOf, Reply } from '../../engine/outcome-schema.ts';
import type { SkillFolder } from '../../format/files.ts';
import type { Json, JsonObject } from '../../format/values.ts';
import type { Scope } from '../../protocol/access/scopes.ts';
import type { ResultRequest } from '../../protocol/runs/runs.ts';
import type { Caller } from '../../service/access/caller.ts';
import { BUILT_IN } from '../../service/access/identities.ts';
import type { Service } from '../../service/service.ts';
import { SCENARIOS, type Scenario } from './scenarios.ts';
import { pick, scriptedModel, seeded } from './scripted-model.ts';

const RUNS = 320;
const DAY_MS = 86_400_000;
const SPAN_MS = 21 * DAY_MS;
const LONGEST_WAIT_MS = 40 * 60_000;

/** The server's clock, which is set back while the demo's past is made. */
export interface DemoClock {
  at: number | undefined;
}

type Cast = Record<'agent' | 'worker' | 'reviewer', Caller>;

const needsApproval = ({ answers }: Scenario): boolean => answers.some((answer) => 'manager_approved' in answer);

/** An earlier revision of billing-support, so that there is something to compare. */
function lessCautious(skill: SkillFolder): SkillFolder {
  const edit = (bytes: Uint8Array): Uint8Array =>
    Buffer.from(
      Buffer.from(bytes)
        .toString()
        .replace(/^( +tone:) 0\.\d+/m, '$1 0.55'),
    );
  return {
    ...skill,
    files: skill.files.map((file) => (file.path === 'SKILL.md' ? { ...file, bytes: edit(file.bytes) } : file)),
  };
}

/** Makes three weeks of runs, by driving the real service with scripted answers. Every name in them says "demo". */
export class Demo {
  readonly #service: Service;
  readonly #clock: DemoClock;
  readonly #random = seeded(2_026);
  readonly #workdir = mkdtempDisposableSync(path.join(tmpdir(), 'aip-demo-'));
  /** Each scenario's scripts are really run once, and their results used again. */
  readonly #reports = new Map<Scenario, Json[]>();

  constructor(service: Service, clock: DemoClock) {
    this.#service = service;
    this.#clock = clock;
  }

  async fill(): Promise<void> {
    const { store, publishing, directory, access } = this.#service;
    await store.putSetting('demo', 'yes');
    const began = Date.now() - SPAN_MS - LONGEST_WAIT_MS * 16;
    this.#clock.at = began;
    try {
      const owner = await directory.identify({ kind: 'trusted', ...BUILT_IN.token });
      const add = async (name: string, kind: 'user' | 'service', scopes: Scope[]): Promise<Caller> => {
        const { id } = await access.addPrincipal(owner, { name, kind, scopes });
        return directory.identify({ kind: 'trusted', actor: { id, name, kind }, scopes });
      };
      const [author, agent, worker, reviewer] = [
        await add('demo-author', 'user', ['publish']),
        await add('demo-agent', 'service', ['run']),
        await add('demo-worker', 'service', ['work']),
        await add('demo-reviewer', 'user', ['review']),
      ];
      const cast = { agent, worker, reviewer };
      const current = loadSkill(exampleDir('billing-support'));
      for (const name of exampleNames())
        await publishing.publish(author, name === current.name ? lessCautious(current) : loadSkill(exampleDir(name)));

      const weighted = SCENARIOS.flatMap((scenario) => Array<Scenario>(scenario.weight).fill(scenario));
      for (let index = 0; index < RUNS; index++) {
        this.#clock.at = Math.round(began + (SPAN_MS * (index + this.#random())) / RUNS);
        if (index === RUNS / 2) await publishing.publish(author, current);
        await this.#play(pick(weighted, this.#random), cast, index > RUNS - 30 ? 0.3 : 0);
      }
      for (const scenario of SCENARIOS.filter(needsApproval)) await this.#play(scenario, cast, 0, true);
    } finally {
      this.#clock.at = undefined;
      this.#workdir.remove();
    }
  }

  /** `unanswered` is the chance that the run is left at each pause. */
  async #play(
    scenario: Scenario,
    { agent, worker, reviewer }: Cast,
    unanswered: number,
    stopAtApproval = false,
  ): Promise<void> {
    const { commands } = this.#service;
    const answers = [...scenario.answers];
    let scripts = 0;
    let reply = await commands.start(agent, { name: scenario.name, input: scenario.input, delegate: true });
    const send = (caller: Caller, rest: Omit<ResultRequest, 'version'>): Promise<Reply> =>
      commands.answer(caller, reply.run_id, { version: reply.version, ...rest });

    while ('paused' in reply) {
      const pause: Reply = reply;
      const isApproval = 'approval' in pause;
      const forPerson = pause.paused === 'review' || pause.paused === 'client_task';
      this.#clock.at =
        (this.#clock.at ?? 0) + Math.round(forPerson ? LONGEST_WAIT_MS * this.#random() ** 2 : 900 * this.#random());
      if (pause.paused === 'waiting') {
        reply = await commands.claim(worker, pause.run_id, { host: 'demo' });
      } else if (pause.paused === 'execute') {
        const flaky = this.#random() < 0.03;
        reply = await send(worker, {
          answer: flaky
            ? { error: 'timeout', message: `${pause.script} timed out (demo).` }
            : await this.#report(scenario, scripts++, pause),
        });
        if (flaky) reply = await send(reviewer, {});
      } else if (this.#random() < unanswered || (stopAtApproval && isApproval)) {
        return;
      } else if (!stopAtApproval && this.#random() < 0.01) {
        reply = await commands.cancel(reviewer, pause.run_id, { reason: 'A duplicate of an earlier run (demo).' });
      } else if (pause.paused === 'decision' && this.#random() < 0.85) {
        reply = await send(worker, scriptedModel(pause, answers[0] as JsonObject, this.#random));
        if (!('paused' in reply && reply.paused === 'review')) answers.shift();
      } else {
        reply = await send(pause.paused === 'client_task' && !isApproval ? agent : reviewer, {
          answer: answers.shift(),
          comment: isApproval ? 'Checked against the receipts (demo).' : undefined,
        });
      }
    }
  }

  async #report(scenario: Scenario, index: number, pause: Reply & PauseOf<'execute'>): Promise<Json> {
    const reports = this.#reports.get(scenario) ?? [];
    this.#reports.set(scenario, reports);
    // One id for all of a scenario's runs, since its scripts keep what they have done under it.
    const runId = `demo-${SCENARIOS.indexOf(scenario)}`;
    const job = {
      pause,
      runId,
      workdir: this.#workdir.path,
      env: {},
      secrets: [],
      signal: new AbortController().signal,
    };
    reports[index] ??= {
      ...(await runScript({ ...job, skillDir: async () => exampleDir(scenario.name) })),
      host: 'demo',
    } as Json;
    return reports[index];
  }
}
