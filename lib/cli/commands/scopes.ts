import { InvalidArgumentError } from 'commander';
import { SCOPE_MEANINGS, SCOPES, type Scope } from '../../protocol/access/scopes.ts';

export const SCOPE_HELP = `\nScopes:\n${SCOPES.map((scope) => `  ${scope.padEnd(9)}${SCOPE_MEANINGS[scope]}`).join('\n')}`;

export function scopeList(text: string, earlier: Scope[] = []): Scope[] {
  const scopes = text
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean) as Scope[];
  const unknown = scopes.find((scope) => !SCOPES.includes(scope));
  if (unknown) throw new InvalidArgumentError(`"${unknown}" is no scope. They are ${SCOPES.join(', ')}.`);
  return [...earlier, ...scopes];
}
