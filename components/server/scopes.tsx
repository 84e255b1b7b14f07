import { SCOPE_MEANINGS, type Scope } from '@/lib/protocol/access/scopes.ts';
import { Badge } from '../ui/badge.tsx';

export function ScopeBadges({ scopes }: { scopes: readonly Scope[] }) {
  return (
    <span className="flex flex-wrap gap-1">
      {scopes.length === 0 && <Badge tone="warn">No scopes</Badge>}
      {scopes.map((scope) => (
        <Badge key={scope}>{scope}</Badge>
      ))}
    </span>
  );
}

/** Its form gets a `scopes` entry for each one that is ticked. */
export function ScopeChoices({ offered, chosen }: { offered: readonly Scope[]; chosen: readonly Scope[] }) {
  return (
    <fieldset className="space-y-1">
      <legend className="font-medium">Scopes</legend>
      {offered.map((scope) => (
        <label key={scope} className="flex cursor-pointer items-start gap-2 py-0.5">
          <input
            type="checkbox"
            name="scopes"
            value={scope}
            aria-label={scope}
            defaultChecked={chosen.includes(scope)}
            className="mt-1"
          />
          <code className="w-14 shrink-0 text-xs/5 font-semibold">{scope}</code>
          <span className="text-muted">{SCOPE_MEANINGS[scope]}</span>
        </label>
      ))}
    </fieldset>
  );
}
