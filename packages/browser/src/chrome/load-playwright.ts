import { readFileSync, statSync } from 'node:fs';
import { createRequire, wrap } from 'node:module';
import { basename, dirname } from 'node:path';
import { Script } from 'node:vm';
import { packageFile, readCacheBytes, writeCacheBytes } from '@gstack/core';

type Playwright = typeof import('playwright');

/**
 * Playwright is two 3 MB scripts, and compiling them is a quarter of the time that it takes to load.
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
    const name = `code/${basename(filename)}-${ino}-${ctimeMs}-${process.version}`;
    const cachedData = readCacheBytes(name);
    const script = new Script(wrap(readFileSync(filename, 'utf8')), { filename, cachedData });
    if (!cachedData || script.cachedDataRejected) unsaved.push([name, script]);
    script.runInThisContext()(module.exports, createRequire(filename), module, filename, dirname(filename));
  };
  try {
    return {
      playwright: ours('playwright'),
      saveCode() {
        for (const [name, script] of unsaved) writeCacheBytes(name, script.createCachedData());
      },
    };
  } finally {
    ours.extensions['.js'] = usual;
  }
}
