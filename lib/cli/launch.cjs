// Loads a built command's chunks through V8's code cache, since compiling them is most of a quick command's time.
// The cache is made on first use, beside the chunks. Where that folder is read-only, they are compiled each time.
const fs = require('node:fs');
const path = require('node:path');
const { Script } = require('node:vm');

// V8 refuses the cache of another V8, but does not notice another build of Node, or another processor.
const CACHE = path.join(__dirname, '.cache', `${process.version}-${process.platform}-${process.arch}`);

/**
 * A command must run whatever becomes of its cache.
 * @template T
 * @param {() => T} act
 */
function attempt(act) {
  try {
    return act();
  } catch {
    return undefined;
  }
}

/**
 * @param {string} source
 * @param {string} filename
 * @param {string} cacheFile
 */
function compileAndSave(source, filename, cacheFile) {
  fs.mkdirSync(CACHE, { recursive: true });
  fs.accessSync(CACHE, fs.constants.W_OK);
  // V8 would otherwise leave each function to be compiled at its first call, and so out of the cache.
  const { setFlagsFromString } = require('node:v8');
  setFlagsFromString('--no-lazy');
  const script = attempt(() => new Script(source, { filename }));
  setFlagsFromString('--lazy');
  if (!script) return undefined;
  const draft = `${cacheFile}.${process.pid}`;
  try {
    fs.writeFileSync(draft, script.createCachedData(), { flush: true });
    fs.renameSync(draft, cacheFile);
  } finally {
    fs.rmSync(draft, { force: true });
  }
  return script;
}

/** @param {string} filename */
function compile(filename) {
  const source = `(function (exports, require, module, __filename, __dirname) {${fs.readFileSync(filename, 'utf8')}\n})`;
  // A chunk's name holds the hash of its text, so a cache of that name is never stale.
  const cacheFile = path.join(CACHE, `${path.basename(filename)}.bin`);
  const cachedData = attempt(() => fs.readFileSync(cacheFile));
  if (!cachedData)
    return attempt(() => compileAndSave(source, filename, cacheFile)) ?? new Script(source, { filename });
  const script = new Script(source, { filename, cachedData });
  if (script.cachedDataRejected) attempt(() => fs.rmSync(cacheFile));
  return script;
}

/** @type {Map<string, { exports: unknown }>} */
const chunks = new Map();

/** @param {string} id a chunk, as `./name.js`, or a module that was not bundled */
function load(id) {
  if (!id.startsWith('./')) return require(id);
  let chunk = chunks.get(id);
  if (!chunk) {
    chunk = { exports: {} };
    chunks.set(id, chunk);
    const filename = path.join(__dirname, id);
    compile(filename).runInThisContext()(chunk.exports, load, chunk, filename, __dirname);
  }
  return chunk.exports;
}

module.exports = load;
