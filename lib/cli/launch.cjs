// The start of each built command, which then calls `load` on its first chunk.
// Chunks go through V8's code cache, saved at exit so that it holds every function that ran.
// With Node's own module.enableCompileCache instead, `aip resume` takes 7 to 14% longer.
// The cache is made on first use, beside the chunks. Where that folder is read-only, they are compiled each time.
const fs = require('node:fs');
const path = require('node:path');
const { Script } = require('node:vm');

const USAGE_ERROR = 2;
/** A command that stays, such as the server, has started by then. */
const SETTLED_MS = 1_000;

// A cache holds the functions that had run when it was saved, so each command has its own, and reads no others.
const [, , word = ''] = process.argv;
const asksHelp = process.argv.some((argument) => /^(-h|--help|-V|--version)$/.test(argument));
const command = /^[a-z]{1,20}$/.test(word) && !asksHelp ? word : 'help';
// V8 refuses the cache of another V8, but does not notice another build of Node, or another processor.
const CACHE = path.join(__dirname, '.cache', `${process.version}-${process.platform}-${process.arch}`, command);

/**
 * A command must run even where its cache cannot be read or written.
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

/** @type {Map<string, Script>} by the file that each is to be saved in */
const unsaved = new Map();

function saveCaches() {
  for (const [file, script] of unsaved) {
    // Threads share a process id.
    const draft = `${file}.${process.pid}.${Math.random()}`;
    attempt(() => {
      fs.mkdirSync(CACHE, { recursive: true });
      fs.accessSync(CACHE, fs.constants.W_OK);
      fs.writeFileSync(draft, script.createCachedData(), { flush: true });
      fs.renameSync(draft, file);
    });
    attempt(() => fs.rmSync(draft, { force: true }));
  }
  unsaved.clear();
}

// A mistyped command leaves no folder behind.
process.on('exit', (code) => code === USAGE_ERROR || saveCaches());

/** @param {string} filename */
function compile(filename) {
  const source = `(function (exports, require, module, __filename, __dirname) {${fs.readFileSync(filename, 'utf8')}\n})`;
  // A chunk's name holds the hash of its text, so a cache of that name is never stale.
  const cacheFile = `${CACHE}${path.sep}${path.basename(filename)}.bin`;
  const cachedData = attempt(() => fs.readFileSync(cacheFile));
  const script = new Script(source, { filename, cachedData });
  if (cachedData && !script.cachedDataRejected) return script;
  if (unsaved.size === 0) setTimeout(saveCaches, SETTLED_MS).unref();
  unsaved.set(cacheFile, script);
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
