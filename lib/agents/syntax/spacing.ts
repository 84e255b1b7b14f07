// JavaScript's own trimming leaves U+0085, which Unicode counts as white space.

export const trimStart = (content: string): string => content.replace(/^[\s\u0085]+/, '');

export function trimEnd(content: string): string {
  let end = content.length;
  while (/[\s\u0085]/.test(content[end - 1] ?? '')) end--;
  return content.slice(0, end);
}

export function endWithOneNewline(content: string): string {
  let end = content.length;
  while (/[\r\n]/.test(content[end - 1] ?? '')) end--;
  return content.slice(0, end) + (content.includes('\r\n') ? '\r\n' : '\n');
}
