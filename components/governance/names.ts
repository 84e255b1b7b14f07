/** `failing-scripts` and `last_error` as headings. */
export const toHeading = (name: string): string =>
  name.replace(/[-_]/g, ' ').replace(/^./, (first) => first.toUpperCase());

/** A built-in description names a parameter as the API spells it, where the screen has a control. */
export const queryDescription = ({ description, builtin }: { description: string; builtin: boolean }): string =>
  builtin ? description.replace('more than `repeats` times', 'several times') : description;
