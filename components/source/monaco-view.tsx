import { useEffect, useRef } from 'react';
import { useIsDark } from '../shell/theme.ts';
import { modelFor, monaco, READING } from './monaco.ts';

export interface CodeProps {
  path: string;
  text: string;
  /** Makes it a diff, from this to `text`. */
  before?: string;
  /** Where it opens. */
  line?: number;
}

function show(element: HTMLElement, { path, text, before, line = 1 }: CodeProps): { dispose(): void }[] {
  const modified = modelFor(path, text);
  if (before === undefined) {
    const viewer = monaco.editor.create(element, { ...READING, ariaLabel: path, model: modified });
    viewer.setScrollTop(viewer.getTopForLineNumber(line));
    return [viewer, modified];
  }
  const original = modelFor(path, before);
  const editor = monaco.editor.createDiffEditor(element, {
    ...READING,
    hideUnchangedRegions: { enabled: true },
    renderOverviewRuler: false,
    renderGutterMenu: false,
  });
  editor.setModel({ original, modified });
  editor.getOriginalEditor().updateOptions({ ariaLabel: `${path}, before` });
  editor.getModifiedEditor().updateOptions({ ariaLabel: `${path}, after` });
  return [editor, original, modified];
}

export function MonacoView({ path, text, before, line }: CodeProps) {
  const element = useRef<HTMLDivElement>(null);
  const isDark = useIsDark();
  useEffect(() => monaco.editor.setTheme(isDark ? 'dark' : 'light'), [isDark]);
  useEffect(() => {
    const parts = show(element.current as HTMLElement, { path, text, before, line });
    return () => {
      for (const part of parts) part.dispose();
    };
  }, [path, text, before, line]);
  return <div ref={element} className="absolute inset-0" />;
}
