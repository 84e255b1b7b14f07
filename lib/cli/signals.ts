export const INTERRUPTED = 130;

/** One abort signal for each stage of stopping. Each Ctrl-C or SIGTERM moves on a stage; after the last, the process exits. */
export function stopSignals(): { first: AbortSignal; second: AbortSignal } {
  const stages = [new AbortController(), new AbortController()] as const;
  let last = Number.NEGATIVE_INFINITY;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      // Under npm, one Ctrl-C arrives twice: from the terminal, and passed on.
      if (performance.now() - last < 200) return;
      last = performance.now();
      const next = stages.find((stage) => !stage.signal.aborted);
      if (next) next.abort();
      else process.exit(INTERRUPTED);
    });
  }
  return { first: stages[0].signal, second: stages[1].signal };
}
