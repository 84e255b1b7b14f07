import type { Calibration, ThresholdOption } from './calibration.ts';

/** Of thresholds that pass the same answers, only the highest; but always the present one, and the suggestion. */
export const distinctOptions = ({ options, threshold, suggestion }: Calibration): ThresholdOption[] =>
  options.filter(
    (option, index) =>
      [threshold, suggestion?.threshold].includes(option.threshold) || option.passed !== options[index + 1]?.passed,
  );
