import type { ReactNode } from 'react';
import { type Block, parseBlocks } from './document-blocks.ts';
import { ScrollBox } from './scroll-box.tsx';

function draw(block: Block): ReactNode {
  switch (block.kind) {
    case 'prose':
      return block.text;
    case 'heading':
      return (
        <strong key={block.at} className="font-semibold">
          <span className="font-normal text-muted">{block.text.slice(0, block.text.indexOf(' '))}</span>
          {block.text.slice(block.text.indexOf(' '))}
        </strong>
      );
    case 'code':
      return (
        <code key={block.at} className="block text-xs/5">
          {block.text}
        </code>
      );
    case 'table':
      return (
        <table key={block.at} className="w-full wrap-normal">
          <tbody>
            {[...block.rows.entries()].map(([row, cells]) => (
              <tr key={row} className="border-b align-top first:font-medium">
                {[...cells.entries()].map(([column, cell]) => (
                  <td key={column} className="py-1 pr-4">
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      );
  }
}

/** A task holds what a stranger wrote, so its Markdown is only laid out: none of it becomes a link, an image or markup. */
export function DocumentText({ text }: { text: string }) {
  return (
    <ScrollBox className="max-h-88 rounded-md border bg-canvas px-3 py-2 whitespace-pre-wrap wrap-anywhere">
      {parseBlocks(text).map(draw)}
    </ScrollBox>
  );
}
