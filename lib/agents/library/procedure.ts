import * as z from 'zod';
import { AipError, Client, InvalidInput, type RunOutcome } from '../../client/index.ts';
import { fail, Halt } from '../errors.ts';
import { isEmptyTable, mapLeaves, native, record, type Table, text, withEmptyLists } from '../values.ts';
import { type ApiModule, define, type Scope } from './define.ts';

const values = record(z.record(z.string(), z.unknown())).nullish();

/** An integer past 2^53 stays one, for the SDK to refuse by name. */
const forSdk = (value: object): object =>
  mapLeaves(native(value), (leaf) => (typeof leaf === 'bigint' ? Number(leaf) : leaf)) as object;

async function drive({ workspace, isDry }: Scope, act: (client: Client) => Promise<RunOutcome>): Promise<RunOutcome> {
  if (isDry) throw new Halt('The dry run ends here, where the agent would run a procedure.');
  try {
    return await act(new Client({ env: workspace.env }));
  } catch (error) {
    if (!(error instanceof AipError)) throw error;
    const { stderr } = error.detail;
    const said = typeof stderr === 'string' ? `\n${stderr}`.trimEnd() : '';
    return fail(`${error.message} (${error.kind}${error.run ? `, run ${error.run.run_id}` : ''})${said}`);
  }
}

/** A refusal changes nothing, so values are sent again where it names a key whose `{}` may have meant a list. */
function sending(given: Table, send: (values: object) => Promise<RunOutcome>): Promise<RunOutcome> {
  return send(forSdk(given)).catch((error) => {
    const invalid = error instanceof InvalidInput ? error.detail.invalid : undefined;
    const keys = Array.isArray(invalid) ? invalid.map(String) : [];
    if (keys.length === 0 || !keys.every((key) => isEmptyTable(given[key]))) throw error;
    return send(forSdk(withEmptyLists(given, (key) => keys.includes(key))));
  });
}

export const procedure: ApiModule = {
  run: define({ name: text, input: values }, ({ name, input }, scope) => {
    const { workspace, signal } = scope;
    const target = /^\.|\//.test(name) ? workspace.resolve(name) : name;
    return drive(scope, (client) =>
      sending(input ?? {}, (values) => client.run(target, values, { workdir: workspace.dir, signal })),
    );
  }),
  resume: define({ run_id: text, answer: values }, ({ run_id, answer }, scope) =>
    drive(scope, (client) => {
      const resume = (values?: object): Promise<RunOutcome> => client.resume(run_id, values, { signal: scope.signal });
      return answer ? sending(answer, resume) : resume();
    }),
  ),
};
