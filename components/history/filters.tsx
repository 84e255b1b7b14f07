import { useQuery } from '@tanstack/react-query';
import { catalogQuery } from '../api/catalog.ts';
import { revisionOptions } from '../revisions/revision-badges.tsx';
import { Select } from '../ui/field.tsx';

export function ProcedureFilter({ value = '', onChange }: { value?: string; onChange(name: string): void }) {
  const names = useQuery(catalogQuery).data?.map(({ name }) => [name, name] as const) ?? [];
  return <Select label="Procedure" value={value} options={[['', 'All procedures'], ...names]} onChange={onChange} />;
}

interface Choice {
  name?: string;
  revision?: string;
}

/** A procedure, and once one is chosen, one of its revisions. */
export function ProcedureFilters({ name, revision = '', onChange }: Choice & { onChange(changes: Choice): void }) {
  const entry = useQuery(catalogQuery).data?.find((each) => each.name === name);
  return (
    <>
      <ProcedureFilter value={name} onChange={(chosen) => onChange({ name: chosen, revision: undefined })} />
      {(entry || revision) && (
        <Select
          label="Revision"
          value={revision}
          options={[['', 'All revisions'], ...(entry ? revisionOptions(entry) : [])]}
          onChange={(chosen) => onChange({ revision: chosen })}
        />
      )}
    </>
  );
}

/** An instant as `datetime-local` spells it: in the browser's zone, with none named. */
function localTime(instant = ''): string {
  const date = new Date(instant);
  return Number.isNaN(date.getTime())
    ? ''
    : new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** The URL holds UTC, so that a link means the same to everyone. */
export function TimeFilter({
  label,
  value,
  onChange,
}: {
  label: string;
  value?: string;
  onChange(instant?: string): void;
}) {
  return (
    <label className="control flex items-center gap-2 text-muted">
      {label}
      <input
        type="datetime-local"
        max="9999-12-31T23:59"
        value={localTime(value)}
        onChange={({ target }) => onChange(target.value ? new Date(target.value).toISOString() : undefined)}
        className={value ? 'h-5 text-ink' : 'h-5'}
      />
    </label>
  );
}
