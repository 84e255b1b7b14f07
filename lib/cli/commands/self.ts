import type { Command } from 'commander';
import { packagePath } from '../../host/package.ts';

async function update(source: string | undefined): Promise<void> {
  const { spawnSync } = await import('node:child_process');
  const args = [packagePath('install.sh'), ...(source === undefined ? [] : [source])];
  const { status, error } = spawnSync('sh', args, { stdio: 'inherit' });
  if (error) throw error;
  process.exitCode = status ?? 1;
}

export function addSelfCommands(program: Command): void {
  program
    .command('self')
    .description('manage this installation')
    .command('update')
    .description('install a newer aip in place of this one, and renew the Agent Skills')
    .argument('[source]', 'a checkout, a tarball or a git URL (default: the one that it was installed from)')
    .action(update);
}
