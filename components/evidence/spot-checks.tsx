import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { Dices, Pencil } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { SKILL_MD } from '@/lib/format/issues.ts';
import { revisionId } from '@/lib/format/revision.ts';
import { useMe } from '../api/access.ts';
import { catalogQuery, fileQuery } from '../api/catalog.ts';
import { useDraft } from '../editor/draft.ts';
import { spotCheckIn, withSpotCheck } from '../editor/skill-text.ts';
import { shownRevision } from '../revisions/resolution.ts';
import { links } from '../shell/links.ts';
import { Badge } from '../ui/badge.tsx';
import { Button, ButtonLink } from '../ui/button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { percent } from '../ui/format.ts';
import { Segments } from '../ui/tabs.tsx';

const RATES = ['0%', '1%', '2%', '5%', '10%', '25%'].map((rate) => [rate, rate === '0%' ? 'Off' : rate] as const);

interface Props {
  name: string;
  revision: string;
  rate: number;
  onClose(): void;
}

/** The rate is part of the skill, so a change of it is drafted and published like any other. */
function RateDialog({ name, revision, rate, onClose }: Props) {
  const [client, router] = [useQueryClient(), useRouter()];
  const { draft, save } = useDraft(name);
  const [chosen, setChosen] = useState(rate > 0 ? percent(rate) : '5%');
  const propose = useMutation({
    async mutationFn(_: FormData) {
      const { base = revision, edits = new Map() } = draft ?? {};
      const text =
        edits.get(SKILL_MD) ?? (await client.fetchQuery(fileQuery(revisionId({ name, revision: base }), SKILL_MD)));
      save({ base, edits: new Map(edits).set(SKILL_MD, withSpotCheck(text, chosen)) });
    },
    onSuccess: () => router.push(links.editor(name, { view: 'files' })),
  });
  return (
    <FormDialog title={`Spot checks for ${name}`} act="Draft the change" mutation={propose} onClose={onClose}>
      <p>
        An answer over its threshold is never reviewed, so nobody learns how often it is wrong. Spot checks send a
        random share of those answers to review all the same, and their runs wait for it.
      </p>
      <Segments label="Share of confident answers" value={chosen} options={RATES} onChange={setChosen} />
      <p className="text-muted">
        This {draft ? 'goes into the draft that you have open' : 'opens a draft in the editor'}. Nothing changes until
        you publish it.
      </p>
    </FormDialog>
  );
}

function Controls({ name, revision }: Pick<Props, 'name' | 'revision'>) {
  const [isAsking, setIsAsking] = useState(false);
  const mayPublish = useMe().can('catalog.change');
  const { data: rate } = useQuery({
    ...fileQuery(revisionId({ name, revision }), SKILL_MD),
    select: (text) => spotCheckIn(text ?? ''),
  });
  if (rate === undefined) return null;
  const label = rate > 0 ? `Spot checks: ${percent(rate)}` : 'Spot checks: off';
  if (!mayPublish) return <Badge>{label}</Badge>;
  return (
    <div className="flex gap-2">
      <Button small onClick={() => setIsAsking(true)}>
        <Dices /> {label}
      </Button>
      <ButtonLink small href={links.editor(name)}>
        <Pencil /> Edit thresholds
      </ButtonLink>
      {isAsking && <RateDialog {...{ name, revision, rate }} onClose={() => setIsAsking(false)} />}
    </div>
  );
}

/** The rate of the revision that new runs start on. */
export default function SpotChecks({ name }: { name: string }) {
  const entry = useQuery(catalogQuery).data?.find((each) => each.name === name);
  return entry && <Controls name={name} revision={shownRevision(entry)} />;
}
