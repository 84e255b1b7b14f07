import type { Tone } from '../ui/tone.ts';
import type { Connection } from './layout.ts';

export interface Mark {
  tone?: Tone;
  /** A count or a word. Colour alone never carries a meaning. */
  note?: string;
  faded?: boolean;
}

export interface StepMark extends Mark {
  current?: boolean;
}

export interface RouteMark extends Mark {
  width?: number;
}

/** What a screen has to say on top of the graph: a run's path, traffic, or a diff. */
export interface Marks {
  step(name: string): StepMark | undefined;
  route(connection: Connection): RouteMark | undefined;
}
