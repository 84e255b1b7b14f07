import type { ChatMessage } from '../../models/chat-types.ts';

export interface Pin {
  label: string;
  content: string;
  priority: number;
}

/** What an agent says about its run or one of its inputs, for whoever is watching. */
export interface Notes {
  label: string;
  pins: Map<string, Pin>;
}

export interface TaskProgress extends Notes {
  /** From 1. */
  number: number;
  stage: string;
}

/** The run keeps this up to date, and a display reads it whenever it draws. */
export interface RunProgress extends Notes {
  /** 0 for the agent that the user ran, 1 for one that it runs, and so on. */
  depth: number;
  stage: string;
  total: number;
  done: number;
  skipped: number;
  failed: number;
  active: Set<TaskProgress>;
  tokens: { input: number; output: number };
}

export type RunEvent =
  | { type: 'run-start'; run: RunProgress }
  | { type: 'run-end'; run: RunProgress }
  | { type: 'task-end'; run: RunProgress; task: TaskProgress; output: unknown }
  | { type: 'prompt'; task: TaskProgress; model: string | undefined; messages: readonly ChatMessage[] }
  | { type: 'reply'; task: TaskProgress; content: string; info: string }
  | { type: 'notice'; text: string }
  | { type: 'write'; stream: 'stdout' | 'stderr'; bytes: string | Buffer };
