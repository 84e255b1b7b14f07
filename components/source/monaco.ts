import * as monaco from 'monaco-editor/editor';
import 'monaco-editor/features/register.all';
import 'monaco-editor/languages/definitions/javascript/register';
import 'monaco-editor/languages/definitions/markdown/register';
import 'monaco-editor/languages/definitions/python/register';
import 'monaco-editor/languages/definitions/shell/register';
import 'monaco-editor/languages/definitions/typescript/register';
import 'monaco-editor/languages/definitions/yaml/register';

export { monaco };

self.MonacoEnvironment = {
  getWorker: () => new Worker(new URL('./editor.worker.ts', import.meta.url), { type: 'module' }),
};

/** Monaco's own palettes have too little contrast, and it cannot read CSS variables. */
const PALETTES = {
  light: { paper: '#ffffff', ink: '#181a21', muted: '#5b6070', keyword: '#6326ab', text: '#0b5c32', name: '#0a4f99' },
  dark: { paper: '#15161c', ink: '#e8e9ee', muted: '#9ea3b3', keyword: '#c9a0ff', text: '#7fdcaa', name: '#8cc4ff' },
};
const TOKENS = {
  ink: ['', 'delimiter', 'string.yaml'],
  muted: ['comment'],
  keyword: ['keyword', 'keyword.flow', 'regexp', 'tag', 'variable', 'variable.predefined', 'metatag', 'annotation'],
  text: ['string', 'number', 'number.hex', 'constant', 'attribute.value'],
  name: ['type', 'attribute.name'],
};

for (const [name, palette] of Object.entries(PALETTES)) {
  monaco.editor.defineTheme(name, {
    base: name === 'dark' ? 'vs-dark' : 'vs',
    inherit: true,
    rules: Object.entries(TOKENS).flatMap(([color, tokens]) =>
      tokens.map((token) => ({ token, foreground: palette[color as keyof typeof TOKENS] })),
    ),
    colors: {
      'editor.background': palette.paper,
      'editor.foreground': palette.ink,
      'editorLineNumber.foreground': palette.muted,
      'diffEditor.insertedLineBackground': '#2ea04314',
      'diffEditor.insertedTextBackground': '#2ea04326',
      'diffEditor.removedLineBackground': '#f8514914',
      'diffEditor.removedTextBackground': '#f8514926',
      'diffEditor.unchangedRegionBackground': palette.paper,
    },
  });
}

export const READING: monaco.editor.IEditorOptions = {
  readOnly: true,
  domReadOnly: true,
  automaticLayout: true,
  fontFamily: '"JetBrains Mono Variable", monospace',
  fontSize: 12.5,
  lineHeight: 20,
  padding: { top: 12, bottom: 12 },
  wordWrap: 'on',
  minimap: { enabled: false },
  stickyScroll: { enabled: false },
  scrollBeyondLastLine: false,
  renderLineHighlight: 'none',
  occurrencesHighlight: 'off',
  unicodeHighlight: { ambiguousCharacters: false },
  // A skill's text stays text.
  links: false,
};

export function modelFor(path: string, text: string): monaco.editor.ITextModel {
  // JSON is coloured well enough as JavaScript, which spares it a worker of its own.
  const extension = path.slice(path.lastIndexOf('.')).replace('.json', '.js');
  const language = monaco.languages.getLanguages().find(({ extensions }) => extensions?.includes(extension));
  const model = monaco.editor.createModel(text, language?.id ?? 'plaintext');
  model.updateOptions({ bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false } });
  return model;
}

// Monaco measures its font once, which may be before the font has come.
document.fonts.addEventListener('loadingdone', () => monaco.editor.remeasureFonts());
