import clsx from 'clsx';
import { toned } from '../ui/tone.ts';
import { stepLook } from './kinds.ts';
import type { StepView } from './steps.ts';

export function KindIcon({ step }: { step: StepView }) {
  const { label, icon: Icon, iconClass, tone } = stepLook(step);
  return (
    <span
      role="img"
      aria-label={label}
      title={label}
      style={toned(tone)}
      className={clsx(
        'grid size-6 shrink-0 place-items-center rounded-md',
        step.isApproval ? 'bg-(--tone) text-surface' : 'bg-(--fill)/15 text-(--tone)',
      )}
    >
      <Icon className={clsx('size-3.5', iconClass)} />
    </span>
  );
}
