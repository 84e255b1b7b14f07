/** Both Vite and the build give the file's text. */
declare module '*.lua?raw' {
  const source: string;
  export default source;
}
