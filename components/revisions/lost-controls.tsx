import { useQuery } from '@tanstack/react-query';
import type { ProcedureInfo } from '@/lib/protocol/catalog/catalog.ts';
import { procedureQuery } from '../api/catalog.ts';
import { Notice } from '../ui/notice.tsx';

/** What `after` lets a requester do that `before` did not. It stands above whatever else is said of a change. */
export function LostControls({ before, after }: { before: ProcedureInfo; after: ProcedureInfo }) {
  const lost = before.approvals.filter((step) => !after.approvals.includes(step));
  const losesWorkers = before.executor !== null && after.executor === null;
  if (lost.length === 0 && !losesWorkers) return null;
  return (
    <Notice tone="bad">
      {lost.map((step) => (
        <p key={step}>
          <strong className="font-semibold">This removes the approval at {step}.</strong>{' '}
          {Object.hasOwn(after.steps, step) ? 'Whoever starts a run can now answer it.' : 'The step is gone.'}
        </p>
      ))}
      {losesWorkers && (
        <p>
          <strong className="font-semibold">Scripts and models are no longer for workers only.</strong> A requester's
          own machine can now report their results.
        </p>
      )}
    </Notice>
  );
}

export function LostControlsBetween({ from, to }: { from: string; to: string }) {
  const [before, after] = [useQuery(procedureQuery(from)).data, useQuery(procedureQuery(to)).data];
  return before && after && <LostControls before={before} after={after} />;
}
