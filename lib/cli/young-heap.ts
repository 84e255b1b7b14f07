const FLAG = '--max-semi-space-size';
const MEGABYTES = 16;

/**
 * Under load, V8 lets its young generation grow to 64 MB. Half of that is as quick, and keeps a server under 150 MB
 * where it would take 170. Only a flag can say so, so the process starts again with one, under the same id.
 */
export function restartWithSmallYoungHeap(): void {
  const { execPath, execArgv, argv, env } = process;
  const isChosen = [...execArgv, env.NODE_OPTIONS ?? ''].join(' ').replaceAll('_', '-').includes(FLAG);
  // Neither a channel to a process manager nor a file given as `<(…)` would survive it.
  const hasDescriptors = process.channel || [...argv, ...Object.values(env)].some((text) => text?.includes('/fd/'));
  if (isChosen || hasDescriptors || process.platform === 'win32') return;
  process.execve?.(execPath, [execPath, `${FLAG}=${MEGABYTES}`, ...execArgv, ...argv.slice(1)], env);
}
