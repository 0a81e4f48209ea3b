// Bundles the packages into dist/. Every dynamic import becomes a chunk, so a command loads only what it uses.
import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, transform } from 'esbuild';

const root = join(import.meta.dirname, '..');
const dist = join(root, 'dist');
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

const { outputFiles } = await build({
  absWorkingDir: root,
  entryPoints: { gstack: 'packages/cli/src/main.ts' },
  outdir: dist,
  outExtension: { '.js': '.cjs' },
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  // Run-time dependencies have binaries or files of their own. cosmiconfig names typescript for a loader we never use.
  external: [...Object.keys(manifest.dependencies), 'typescript'],
  write: false,
});

// esbuild splits only ES modules, and Node loads CommonJS several milliseconds sooner.
const chunks = await Promise.all(
  outputFiles.map(async ({ path, text }) => {
    const { code } = await transform(text, {
      format: 'cjs',
      platform: 'node',
      supported: { 'dynamic-import': false },
      define: { 'import.meta.dirname': '__dirname' },
      minifyWhitespace: true,
      minifySyntax: true,
      lineLimit: 500,
    });
    return { path, code };
  }),
);

rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
for (const { path, code } of chunks) writeFileSync(path, code);
chmodSync(join(dist, 'gstack.cjs'), 0o755);
