import { getInputs } from '../../format/steps.ts';
import { waitingBehaviour } from '../steps.ts';
import { describeFields, type Edition } from './meaning.ts';

function readMeaning(edition: Edition, name: string): { parts: Map<string, unknown>; paths: string[] } {
  const step = edition.procedure.step(name);
  const { parts, paths } = waitingBehaviour(step).replay.meaning(step, edition);
  const all = { 'its kind': step.kind, 'its list of inputs': describeFields(getInputs(step)), ...parts };
  return { parts: new Map(Object.entries(all)), paths };
}

function firstChange(keys: readonly string[], was: Map<string, unknown>, now: Map<string, unknown>) {
  const key = keys.find((each) => JSON.stringify(was.get(each)) !== JSON.stringify(now.get(each)));
  return key && `${key} ${!was.has(key) ? 'is new' : now.has(key) ? 'has changed' : 'is gone'}`;
}

const hashesIn = ({ manifest }: Edition) => new Map(manifest.map(({ path, sha256 }) => [path, sha256]));

/** Why a result that the step gave in one revision says nothing of the other, if so. */
export function changeOfMeaning(before: Edition, after: Edition, name: string): string | undefined {
  const [was, now] = [readMeaning(before, name), readMeaning(after, name)];
  return (
    firstChange([...was.paths, ...now.paths], hashesIn(before), hashesIn(after)) ??
    firstChange([...was.parts.keys(), ...now.parts.keys()], was.parts, now.parts)
  );
}
