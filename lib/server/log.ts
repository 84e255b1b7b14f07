import { type Logger, pino } from 'pino';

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
