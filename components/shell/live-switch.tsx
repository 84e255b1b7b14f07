import { useState } from 'react';
import { useLiveUpdates } from '../api/live.ts';
import { Button } from '../ui/button.tsx';
import { toned } from '../ui/tone.ts';

export function LiveSwitch() {
  const [isWanted, setIsWanted] = useState(true);
  const isConnected = useLiveUpdates(isWanted);
  const [label, tone] = !isWanted
    ? (['Updates off', 'muted'] as const)
    : isConnected
      ? (['Live', 'ok'] as const)
      : (['Reconnecting', 'warn'] as const);
  return (
    <Button
      variant="quiet"
      small
      title={isWanted ? 'Stop live updates' : 'Resume live updates'}
      onClick={() => setIsWanted(!isWanted)}
    >
      <span style={toned(tone)} className="size-1.5 rounded-full bg-(--fill)" />
      <span aria-live="polite">{label}</span>
    </Button>
  );
}
