import { ScrollBox } from './scroll-box.tsx';

/** A run of table rows, a fenced block, or a heading. */
const SET_APART = /((?:^\|.*\n?)+|^```[\s\S]*?^```$|^#{1,6} .*)/m;

/**
 * Markdown, made easier on the eye and never interpreted: a task holds what a stranger wrote, so every
 * character shows, and none becomes a link, an image or markup.
 */
export function DocumentText({ text }: { text: string }) {
  return (
    <ScrollBox className="max-h-88 rounded-md border bg-canvas px-3 py-2 whitespace-pre-wrap wrap-anywhere">
      {text.split(SET_APART).map((part, index) => {
        const key = `${index}`;
        if (index % 2 === 0) return part;
        if (part.startsWith('#'))
          return (
            <strong key={key} className="font-semibold">
              {part}
            </strong>
          );
        return (
          <ScrollBox key={key} className="font-mono text-xs/5 whitespace-pre">
            {part}
          </ScrollBox>
        );
      })}
    </ScrollBox>
  );
}
