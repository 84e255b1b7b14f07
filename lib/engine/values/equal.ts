/** Whether two values are the same as JSON, whatever the order of their keys. */
export function isSameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || Array.isArray(a) !== Array.isArray(b)) return false;
  const present = (value: object) => Object.entries(value).filter(([, item]) => item !== undefined);
  const [ours, theirs] = [present(a), new Map(present(b))];
  return ours.length === theirs.size && ours.every(([key, item]) => isSameJson(item, theirs.get(key)));
}
