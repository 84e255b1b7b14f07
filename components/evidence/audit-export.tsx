import { useQuery } from '@tanstack/react-query';
import { Download, ShieldCheck } from 'lucide-react';
import { useState } from 'react';
import type { AuditKey } from '@/lib/protocol/evidence/audit.ts';
import { exportFileName } from '@/lib/protocol/evidence/export-file-name.ts';
import { useMe } from '../api/access.ts';
import { catalogQuery } from '../api/catalog.ts';
import { get, withParams } from '../api/http.ts';
import { Button, buttonClass } from '../ui/button.tsx';
import { Snippet } from '../ui/copy.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Part } from '../ui/page.tsx';

/** One run, or the runs of one name, or with neither every run. */
interface Subject {
  run?: string;
  name?: string;
}

function ExportDialog({ run, name, onClose }: Subject & { onClose(): void }) {
  const key = useQuery({ queryKey: ['audit', 'key'], queryFn: () => get<AuditKey>('/audit/key') });
  const file = exportFileName({ name, runs: run ? [run] : undefined });
  const runs = run ? 'this run, its revision' : `every run ${name ? `of ${name}` : 'on this server'}, their revisions`;
  return (
    <Dialog title="Export for an audit" onClose={onClose}>
      <p>
        One file, signed by this server, with {runs} and the administrative log
        {useMe().can('access.manage') ? '' : ' of the catalog'}. It holds all inputs and answers in full.
      </p>
      <Loaded query={key}>
        {({ public_key }) => (
          <>
            <Part title="Anyone can verify it, with no server">
              <Snippet text={`aip audit verify ${file} --key ${public_key}`} />
              <p className="text-xs text-muted">
                The key proves who signed only if the auditor gets it apart from the file.
              </p>
            </Part>
            <div className="flex justify-end">
              <a
                href={withParams('/audit/export', { name, runs: run })}
                download={file}
                className={buttonClass({ variant: 'primary' })}
              >
                <Download /> Download
              </a>
            </div>
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

export function AuditExport(subject: Subject) {
  const [isOpen, setIsOpen] = useState(false);
  const { data: catalog } = useQuery({ ...catalogQuery, enabled: Boolean(subject.name) });
  // The name comes from the URL, and goes into a command that is there to be pasted.
  const isKnown = !subject.name || catalog?.some(({ name }) => name === subject.name);
  if (!useMe().can('audit.read') || !isKnown) return null;
  return (
    <>
      <Button variant={subject.run ? 'quiet' : 'plain'} onClick={() => setIsOpen(true)}>
        <ShieldCheck /> Audit export
      </Button>
      {isOpen && <ExportDialog {...subject} onClose={() => setIsOpen(false)} />}
    </>
  );
}
