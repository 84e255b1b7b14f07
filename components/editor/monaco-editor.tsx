import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { type Issue, isError } from '@/lib/format/issues.ts';
import type { Position } from '@/lib/format/read/text.ts';
import { useIsDark } from '../shell/theme.ts';
import { modelFor, monaco, READING } from '../source/monaco.ts';

export interface EditorProps {
  path: string;
  text: string;
  /** This file's. */
  issues: readonly Issue[];
  /** Where a file opens for the first time. */
  firstLine: number;
  /** Each new object moves the cursor. */
  jump?: Position;
  onChange(text: string): void;
}

type Editor = monaco.editor.IStandaloneCodeEditor;
type Model = monaco.editor.ITextModel;

const WRITING: monaco.editor.IStandaloneEditorConstructionOptions = {
  ...READING,
  readOnly: false,
  domReadOnly: false,
  quickSuggestions: false,
  unusualLineTerminators: 'off',
  fixedOverflowWidgets: true,
};

const textIn = (model: Model): string => model.getValue(monaco.editor.EndOfLinePreference.LF);

/** An issue has a start and no end, so it is underlined to the end of its line. */
function toMarker(model: Model, issue: Issue): monaco.editor.IMarkerData {
  const { lineNumber, column } = model.validatePosition({ lineNumber: issue.line, column: issue.column });
  return {
    severity: isError(issue) ? monaco.MarkerSeverity.Error : monaco.MarkerSeverity.Warning,
    message: issue.message,
    code: issue.kind,
    startLineNumber: lineNumber,
    startColumn: column,
    endLineNumber: lineNumber,
    endColumn: model.getLineMaxColumn(lineNumber),
  };
}

/** Each file keeps its undo history and its place while others are open. */
export default function MonacoEditor({ path, text, issues, firstLine, jump, onChange }: EditorProps) {
  const element = useRef<HTMLDivElement>(null);
  const [opened] = useState(new Map<string, { model: Model; view?: monaco.editor.ICodeEditorViewState | null }>());
  const [editor, setEditor] = useState<Editor>();
  const isDark = useIsDark();
  useEffect(() => monaco.editor.setTheme(isDark ? 'dark' : 'light'), [isDark]);

  const isTakingText = useRef(false);
  const changed = useEffectEvent((model: Model) => isTakingText.current || onChange(textIn(model)));
  useEffect(() => {
    const created = monaco.editor.create(element.current as HTMLElement, { ...WRITING, model: null });
    created.onDidChangeModelContent(() => changed(created.getModel() as Model));
    setEditor(created);
    return () => {
      created.dispose();
      for (const { model } of opened.values()) model.dispose();
      opened.clear();
    };
  }, [opened]);

  const open = useEffectEvent((into: Editor, name: string) => {
    for (const file of opened.values()) if (file.model === into.getModel()) file.view = into.saveViewState();
    const file = opened.get(name) ?? { model: modelFor(name, text) };
    opened.set(name, file);
    into.setModel(file.model);
    into.updateOptions({ ariaLabel: name });
    if (file.view) return into.restoreViewState(file.view);
    into.setPosition({ lineNumber: firstLine, column: 1 });
    into.setScrollTop(into.getTopForLineNumber(firstLine));
  });
  useEffect(() => editor && open(editor, path), [editor, path]);

  // Text that was not typed here: a file put back, or another tab's edit. It can be undone like any other.
  useEffect(() => {
    const model = editor && opened.get(path)?.model;
    if (!model || textIn(model) === text) return;
    isTakingText.current = true;
    model.pushStackElement();
    model.pushEditOperations(null, [{ range: model.getFullModelRange(), text }], () => null);
    model.pushStackElement();
    isTakingText.current = false;
  }, [editor, opened, path, text]);

  useEffect(() => {
    const model = editor && opened.get(path)?.model;
    if (model)
      monaco.editor.setModelMarkers(
        model,
        'aip',
        issues.map((issue) => toMarker(model, issue)),
      );
  }, [editor, opened, path, issues]);

  useEffect(() => {
    if (!editor || !jump) return;
    const position = { lineNumber: jump.line, column: jump.column };
    editor.setPosition(position);
    editor.revealPositionNearTop(position, monaco.editor.ScrollType.Immediate);
    editor.focus();
  }, [editor, jump]);

  return <div ref={element} className="absolute inset-0" />;
}
