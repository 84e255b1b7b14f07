/** Looks up, by step, the rows of one of a described procedure's flat lists. */
export function byStep<Row>(rows: readonly Row[], stepOf: (row: Row) => string): (step: string) => Row[] {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const group = groups.get(stepOf(row));
    if (group) group.push(row);
    else groups.set(stepOf(row), [row]);
  }
  return (step) => groups.get(step) ?? [];
}
