#!/usr/bin/env node
// Loads the bundle with V8's compiled code from an earlier run of the same command, which halves a hook's start.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { readCacheBytes, writeCacheBytes } from '@gstack/core';

const dist = import.meta.dirname;
const command = /^[a-z-]{1,20}$/.exec(process.argv[2] ?? '')?.[0] ?? 'other';
const loaded = new Map<string, { exports: unknown }>();
const uncached = new Map<string, Script>();

function load(name: string): unknown {
  if (!name.startsWith('./')) return require(name);
  let module = loaded.get(name);
  if (!module) {
    module = { exports: {} };
    loaded.set(name, module);
    compile(name.slice(2))(
      module.exports,
      Object.assign(load, { resolve: require.resolve }),
      module,
      join(dist, name),
      dist,
    );
  }
  return module.exports;
}

function compile(name: string): (...scope: unknown[]) => void {
  const filename = join(dist, name);
  // V8 checks its own version, but of the source only the length.
  const { ino, ctimeMs } = statSync(filename);
  const cacheName = `code/${command}-${name}-${ino}-${ctimeMs}-${process.version}`;
  const cachedData = readCacheBytes(cacheName);
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
  const script = new Script(source, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    uncached.set(cacheName, name === 'shim.cjs' ? wholly(source) : script);
  }
  return script.runInThisContext();
}

/** Each call of the shim takes another way through it, so one run's functions would not serve the next. */
function wholly(source: string): Script {
  const { setFlagsFromString } = require('node:v8');
  setFlagsFromString('--no-lazy');
  const script = new Script(source);
  setFlagsFromString('--lazy');
  return script;
}

// By then a script also holds every function that the command called.
process.once('exit', () => {
  for (const [cacheName, script] of uncached) writeCacheBytes(cacheName, script.createCachedData());
});

if (command === 'hook' && process.argv[3] === 'pre-commit') {
  const { answer } = load('./commit.cjs') as { answer(): Promise<boolean> };
  void answer().then((answered) => answered || load('./main.cjs'));
} else {
  load(['shim', 'browse', 'browse-daemon'].includes(command) ? `./${command}.cjs` : './main.cjs');
}
