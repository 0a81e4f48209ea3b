// Builds dist/: the loader, gstack's own code in one file, and one file for each library.
// A module is set up only when a command first reaches it, and a library is not even read until then.
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';
import { directImports } from './direct-imports.mjs';

const root = join(import.meta.dirname, '..');
const dist = join(root, 'dist');
// These have binaries or files of their own, so they are installed beside gstack.
const installed = Object.keys(JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).dependencies);

const forNode = {
  absWorkingDir: root,
  outdir: dist,
  outExtension: { '.js': '.cjs' },
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  // cosmiconfig names typescript for a loader that we never use.
  external: [...installed, 'typescript'],
  supported: { 'dynamic-import': false },
  define: { 'import.meta.dirname': '__dirname' },
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 500,
};

const libraries = {};
const librariesApart = {
  name: 'libraries-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /^[@a-z]/ }, ({ path, kind }) => {
      const own = kind === 'entry-point' || path.startsWith('@gstack/');
      if (own || isBuiltin(path) || installed.some((name) => `${path}/`.startsWith(`${name}/`)))
        return undefined;
      const name = `lib-${path.replace('@', '').replaceAll('/', '-')}`;
      libraries[name] = path;
      return { path: `./${name}.cjs`, external: true };
    });
  },
};

rmSync(dist, { recursive: true, force: true });
await build({
  ...forNode,
  entryPoints: {
    gstack: 'packages/cli/src/start.ts',
    main: 'packages/cli/src/main.ts',
    browse: 'packages/cli/src/browse-main.ts',
    'browse-daemon': 'packages/cli/src/browse-daemon-main.ts',
    commit: 'packages/cli/src/commit-main.ts',
    shim: 'packages/cli/src/shim-main.ts',
  },
  plugins: [directImports(root), librariesApart],
});
// To its importer, a CommonJS file's default export is the whole of `module.exports`.
const js = `if (Object.keys(module.exports).join() === 'default') module.exports = module.exports.default;`;
await build({ ...forNode, entryPoints: libraries, minifyIdentifiers: true, footer: { js } });
// One character beyond ASCII makes Node decode a whole file the slow way. esbuild escapes all but those in patterns.
for (const path of readdirSync(dist).map((name) => join(dist, name))) {
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(path, readFileSync(path, 'utf8').replace(/[\u0080-\uffff]/g, escaped));
}
chmodSync(join(dist, 'gstack.cjs'), 0o755);

// For editors: the first line of a policy points here.
const { outputFiles } = await build({
  absWorkingDir: root,
  entryPoints: ['packages/core/src/policy/schema.ts'],
  bundle: true,
  platform: 'node',
  format: 'esm',
  mainFields: ['module', 'main'],
  write: false,
});
const { policyJsonSchema } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
writeFileSync(join(dist, 'gstack.schema.json'), JSON.stringify(policyJsonSchema(), null, 2));

// The script that `gstack browse` runs inside pages.
await build({
  absWorkingDir: root,
  entryPoints: { 'browse-page': 'packages/browser/src/page/main.ts' },
  outdir: dist,
  bundle: true,
  globalName: 'gstack',
  minify: true,
});

// As dependencies these would bring install scripts, over which pnpm fails the install. Their parsers come built.
for (const name of ['lang-go', 'lang-python']) {
  await build({ ...forNode, entryPoints: { [`${name}/index`]: `@ast-grep/${name}` } });
  for (const part of ['prebuilds', 'LICENSE'])
    cpSync(join(root, 'node_modules/@ast-grep', name, part), join(dist, name, part), { recursive: true });
}
