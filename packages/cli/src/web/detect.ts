import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { App } from '@gstack/checks';
import { listFolder, readText } from '@gstack/core';
import { dependencyOf, readManifest } from '../setup/manifest.ts';
import { packageManagerIn } from '../setup/package-manager.ts';

// Site generators by their build command, and the folder that each writes unless told otherwise.
const GENERATORS: [RegExp, string][] = [
  [/\bdocusaurus build\b/, 'build'],
  [/\breact-scripts build\b/, 'build'],
  [/\beleventy\b/, '_site'],
];
const SITE_FOLDERS = ['.', 'public', 'site', 'www'];

/** How to serve the project's web app, or nothing when it has none that can be told for sure. */
export function detectApp(root: string): App | undefined {
  const manifest = readManifest(root);
  const scripts = manifest?.scripts ?? {};
  const uses = (name: string) => dependencyOf(manifest, name) !== undefined;
  const build = scripts.build && `${packageManagerIn(root).name} run build`;

  if (uses('next') && ['app', 'pages', 'src/app', 'src/pages'].some((each) => existsSync(join(root, each)))) {
    const exports = settingIn(root, 'next', 'output') === 'export';
    const mount = settingIn(root, 'next', 'basePath');
    const served = exports
      ? { static: 'out', ...(mount && { mount }) }
      : { start: 'next start --port $PORT', ...(mount && { pages: [mount] }) };
    return { build: build || 'next build', ...served };
  }
  if (uses('vite') || /\bvite build\b/.test(scripts.build ?? '')) return viteApp(root, build || 'vite build');
  const generated = GENERATORS.find(([command]) => command.test(scripts.build ?? ''));
  if (generated) return { build, static: generated[1] };

  // Beside a build or a server, an HTML file is a template or a demo, and would not work as it is.
  const hasServer = [
    'manage.py',
    'Gemfile',
    'composer.json',
    'pyproject.toml',
    'go.mod',
    'Cargo.toml',
    'requirements.txt',
  ];
  if (scripts.build || /\b(node|tsx|nodemon|parcel|webpack)\b/.test(scripts.start ?? '')) return undefined;
  if (hasServer.some((name) => existsSync(join(root, name)))) return undefined;
  const isPlainPage = (folder: string) => /^\s*<(?!%)/.test(readText(join(root, folder, 'index.html')) ?? '');
  const folder = SITE_FOLDERS.find(isPlainPage);
  return folder ? { static: folder } : undefined;
}

/** Vite also builds libraries and runs tests, and those have no page. */
function viteApp(root: string, build: string): App | undefined {
  const source = settingIn(root, 'vite', 'root') ?? '.';
  const isLibrary = /\blib\s*:\s*\{/.test(configOf(root, 'vite'));
  if (isLibrary || !existsSync(join(root, source, 'index.html'))) return undefined;
  // Its own preview server knows the output folder, the base path and the proxy, whatever the configuration computes.
  const isPlain =
    !/\b(outDir|base|root|proxy)\b/.test(configOf(root, 'vite')) &&
    !/--(outDir|base)/.test(readManifest(root)?.scripts?.build ?? '');
  return isPlain ? { build, static: 'dist' } : { build, start: 'vite preview --port $PORT --strictPort' };
}

function configOf(root: string, tool: string): string {
  const name = listFolder(root).find((each) => each.startsWith(`${tool}.config.`));
  return (name && readText(join(root, name))?.replace(/^\s*\/\/.*$/gm, '')) || '';
}

/** A setting that is written as a plain string. The configuration is code, and is never run. */
function settingIn(root: string, tool: string, name: string): string | undefined {
  return new RegExp(`\\b${name}\\s*:\\s*['"]([^'"]+)['"]`).exec(configOf(root, tool))?.[1];
}
