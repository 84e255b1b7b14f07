export interface Tag {
  tag: string;
  attrs?: Record<string, string>;
  content: string;
}

const AFTER_NAME = /((?:\s+[^\s<>=/]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+?(?=\s|\/?>)))?)*)\s*(\/?)>/;
const ATTRIBUTE = /([^\s=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?/g;

/** Finds `<name …>…</name>` and `<name …/>` in text that is not XML. A tag that is never closed stays text. */
export function findTags(source: string, names: readonly string[], most = Infinity): { tags: Tag[]; rest: string } {
  // Only these names are looked for, since a stray quote in any other tag could swallow one.
  const wanted = names.filter(Boolean).map((name) => RegExp.escape(name));
  const opening = new RegExp(`<(${wanted.join('|') || '(?!)'})${AFTER_NAME.source}`, 'g');
  const unclosed = new Set<string>();
  const tags: Tag[] = [];
  let [rest, from] = ['', 0];
  for (let match = opening.exec(source); match && tags.length < most; match = opening.exec(source)) {
    const [, tag = '', attributes = '', selfClosing] = match;
    if (!selfClosing && unclosed.has(tag)) continue;
    const closing = selfClosing ? '' : `</${tag}>`;
    const end = source.indexOf(closing, opening.lastIndex);
    if (end < 0) {
      unclosed.add(tag);
      continue;
    }
    const pairs = [...attributes.matchAll(ATTRIBUTE)].map(([, key, ...forms]) => [key, forms.find(Boolean) ?? '']);
    const content = source.slice(opening.lastIndex, end);
    tags.push({ tag, ...(pairs.length > 0 && { attrs: Object.fromEntries(pairs) }), content });
    rest += source.slice(from, match.index);
    from = end + closing.length;
    opening.lastIndex = from;
  }
  return { tags, rest: rest + source.slice(from) };
}
