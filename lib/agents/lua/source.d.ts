/** Vite reads `?raw`, and esbuild the import's `type: 'text'`. Both give the file's text. */
declare module '*.lua?raw' {
  const source: string;
  export default source;
}
