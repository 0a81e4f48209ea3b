import { readFileSync, statSync } from 'node:fs';
import { createRequire, wrap } from 'node:module';
import { basename, dirname } from 'node:path';
import { Script } from 'node:vm';
import { packageFile, readCacheBytes, writeCacheBytes } from '@gstack/core';

type Playwright = typeof import('playwright');

/**
 * Playwright is two 3 MB scripts, and loading them is most of a cold start.
 * This loads them with V8's code from an earlier start. `saveCode` keeps that code, once it has been used.
 */
export function loadPlaywright(): { playwright: Playwright; saveCode(): void } {
  const ours = createRequire(packageFile('package.json'));
  const theirs = createRequire(ours.resolve('playwright'));
  const unsaved: [name: string, script: Script][] = [];
  const usual = ours.extensions['.js'];
  const bundles = ['coreBundle', 'utilsBundle'].map((name) => theirs.resolve(`playwright-core/lib/${name}`));
  ours.extensions['.js'] = (module, filename) => {
    if (!bundles.includes(filename)) return usual(module, filename);
    const { ino, ctimeMs } = statSync(filename);
    const name = `code/${basename(filename)}-${ino}-${ctimeMs}`;
    const codeName = `${name}-${process.version}`;
    const cachedData = readCacheBytes(codeName);
    const script = new Script(asciiSource(filename, `${name}-source`), { filename, cachedData });
    if (!cachedData || script.cachedDataRejected) unsaved.push([codeName, script]);
    script.runInThisContext()(module.exports, createRequire(filename), module, filename, dirname(filename));
  };
  try {
    return {
      playwright: withoutFetch(() => ours('playwright')),
      saveCode() {
        for (const [name, script] of unsaved.splice(0)) writeCacheBytes(name, script.createCachedData());
      },
    };
  } finally {
    ours.extensions['.js'] = usual;
  }
}

/** A handful of characters beyond ASCII would make V8 decode the whole file, and keep two bytes for each. */
function asciiSource(filename: string, cacheName: string): string {
  const cached = readCacheBytes(cacheName);
  if (cached) return cached.toString('latin1');
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const bytes = Buffer.from(wrap(readFileSync(filename, 'utf8').replace(/[\x80-\uffff]/g, escaped)));
  writeCacheBytes(cacheName, bytes);
  return bytes.toString('latin1');
}

/** Playwright's MCP server, which we never run, extends these classes, and that makes Node load all of `fetch`. */
function withoutFetch<T>(load: () => T): T {
  const real = Object.getOwnPropertyDescriptors(globalThis);
  const names = ['Headers', 'Request', 'Response'];
  for (const name of names) Object.defineProperty(globalThis, name, { value: class {}, configurable: true });
  try {
    return load();
  } finally {
    for (const name of names) Object.defineProperty(globalThis, name, real[name] ?? {});
  }
}
