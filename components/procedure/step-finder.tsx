import { Select } from '../ui/field.tsx';
import type { StepView } from './steps.ts';

const FEW_STEPS = 12;

interface Props {
  steps: readonly StepView[];
  selected?: string;
  onSelect(name?: string): void;
}

/** For a graph that is too large to take in at once. */
export function StepFinder({ steps, selected = '', onSelect }: Props) {
  if (steps.length <= FEW_STEPS) return null;
  const options = steps.map(({ name }) => [name, name] as const);
  return (
    <Select
      label="Go to a step"
      value={selected}
      options={[['', 'Go to a step'], ...options]}
      onChange={(name) => onSelect(name || undefined)}
    />
  );
}
