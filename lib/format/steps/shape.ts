import type { Path } from '../issues.ts';
import type { Field, Question, Step } from '../schema.ts';
import type { ValueType } from '../values.ts';

/** In these three, `at` is where the step names it. */
export interface Read {
  name: string;
  /** Absent where any type will do. */
  type?: ValueType;
  at: Path;
}

export interface Exit {
  /** The value that selects it, where there is a choice. */
  value: string | null;
  to: string;
  at: [key: string, ...Path];
}

export interface Resource {
  path: string;
  role: 'script' | 'template' | 'asset' | 'reference';
  description: string | null;
  at: Path;
}

/** What a kind of step declares. Its module in `lib/engine/steps` says how it runs. */
export interface StepShape<Kind extends Step> {
  /** Who completes it. Only a step that takes an `answer` can be an approval, and none that the `engine` passes can be first. */
  completedBy: 'answer' | 'script' | 'engine';
  /** The typed keys that it declares. */
  inputs(step: Kind): readonly Field[];
  /** The key whose value selects its exit. */
  branchKey?(step: Kind): string;
  /** The keys that it adds to the state. */
  outputs(step: Kind): readonly Field[];
  /** Each is an output too. */
  questions?(step: Kind): Readonly<Record<string, Question>>;
  exits(step: Kind): Exit[];
  resources(step: Kind): Resource[];
  /** Its own settings, as the catalog shows them. */
  settings(step: Kind): object;
}

export const declaredInputs = ({ inputs }: { inputs: Field[] }): Field[] => inputs;

export const singleExit = ({ inputs_to }: { inputs_to: string }): Exit[] => [
  { value: null, to: inputs_to, at: ['inputs_to'] },
];

export const assetResources = ({ assets }: { assets: string[] }): Resource[] =>
  assets.map((path, index) => ({ path, role: 'asset', description: null, at: ['assets', index] }));
