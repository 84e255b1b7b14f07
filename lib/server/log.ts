import { type Logger, pino } from 'pino';

import type { Answered } from '../api/handler.ts';

interface Line {
  level: string;
  msg: string;
  err?: { stack?: string };
}

/** JSON lines on stderr for a collector; on a terminal, the messages alone. */
export function createLog(level: string): Logger {
  const options = {
    level,
    base: undefined,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (label: string) => ({ level: label }) },
  };
  if (!process.stderr.isTTY) return pino(options, process.stderr);
  return pino(options, {
    write(json: string) {
      const { level: label, msg, err }: Line = JSON.parse(json);
      process.stderr.write(`${label === 'info' ? '' : `${label}: `}${msg}\n${err?.stack ? `${err.stack}\n` : ''}`);
    },
  });
}

/** Faults are errors, and callers that were turned away are news. Other calls are in the runs' own logs, and here only at debug. */
export function logCall(log: Logger, answered: Answered, err: unknown): void {
  const { method, path, status, ms } = answered;
  const level = status === 500 ? 'error' : status === 401 || status === 403 ? 'info' : 'debug';
  if (log.isLevelEnabled(level))
    log[level](
      { ...answered, ms: Number(ms.toFixed(2)), err },
      `${method} ${encodeURI(path.toWellFormed())} ${status}`,
    );
}
