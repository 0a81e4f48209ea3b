// Where the running gstack came from. The registry's `gstack` is someone else's, so a name is never a source.
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import {
  childEnvironment,
  GstackError,
  listFolder,
  packageFile,
  readText,
  runProcess,
  scratchFolder,
} from '@gstack/core';
import { dependencyOf, readManifest } from './manifest.ts';
import { packageManagerIn } from './package-manager.ts';

/** The folders that npx, dlx and `upgrade` fetch a package into. */
const FETCHED = /[\\/](_npx|dlx|gstack-scratch-[^\\/]+)[\\/]/;

/** A login or a signed query would be committed with the pin. */
const HOLDS_SECRET = /^(git\+)?https?:\/\/([^/]*@|.*\?)/;

export type Source = { url: string } | { tarball: Buffer };

export function isGitUrl(spec: string): boolean {
  return /^(git(\+\w+)?|ssh|github|gitlab|bitbucket):|^git@|\.git(#|$)|^https:\/\/github\.com\/[^/]+\/[^/]+$/.test(
    spec,
  );
}

/** The package that the running gstack is a dependency of: a project, or the nameless one that npx makes. */
export function installedAs(): { home: string; spec: string; isProject: boolean } | undefined {
  const [home = ''] = packageFile().split(/[\\/]node_modules[\\/]/);
  const spec = home !== packageFile() && dependencyOf(readManifest(home), 'gstack');
  return spec ? { home, spec, isProject: !FETCHED.test(home) } : undefined;
}

export async function ownSource(folder: string): Promise<Source> {
  const { home = '', spec = '' } = installedAs() ?? {};
  const url = HOLDS_SECRET.test(spec) ? undefined : await urlToPin(home, spec, folder);
  if (url) return { url };
  const file = resolve(home, spec.replace(/^file:/, ''));
  const isTarball = /\.(tgz|tar\.gz)$/.test(file) && existsSync(file);
  return { tarball: readFileSync(isTarball ? file : await packSelf()) };
}

/** Undefined where the package manager in `folder` would not install from it. */
async function urlToPin(home: string, spec: string, folder: string): Promise<string | undefined> {
  const isNpm = packageManagerIn(folder).name === 'npm';
  if (!isGitUrl(spec)) {
    return /^https?:/.test(spec) && (!isNpm || (await npmAllows('remote', folder))) ? spec : undefined;
  }
  const commit = installedCommit(home);
  // Only npm builds a git dependency without being told to trust it.
  const builds = commit && isNpm && (await npmAllows('git', folder));
  return builds ? `${spec.replace(/#.*/, '')}#${commit}` : undefined;
}

/** npm 12 does not, by default. What was allowed on npx's command line will not be for the next `npm install`. */
async function npmAllows(kind: 'git' | 'remote', folder: string): Promise<boolean> {
  const { output } = await runProcess(['npm', 'config', 'get', `allow-${kind}`, '--workspaces=false'], {
    cwd: existsSync(folder) ? folder : dirname(folder),
    env: childEnvironment({ [`npm_config_allow_${kind}`]: undefined }),
  });
  return !/^none$/m.test(output);
}

function installedCommit(home: string): string | undefined {
  const lock = JSON.parse(readText(join(home, 'node_modules/.package-lock.json')) ?? '{}');
  return /#([0-9a-f]{40,})$/.exec(lock.packages?.['node_modules/gstack']?.resolved ?? '')?.[1];
}

/** Packs a copy that has no scripts, because some releases of npm run `prepare` whatever they are told. */
async function packSelf(): Promise<string> {
  const cwd = scratchFolder('pack');
  const {
    scripts: _scripts,
    workspaces: _workspaces,
    devDependencies: _tools,
    ...manifest
  } = readManifest(packageFile()) ?? {};
  const shipped = [...(manifest.files ?? []), 'LICENSE', 'README.md'].filter((name) =>
    existsSync(packageFile(name)),
  );
  for (const name of shipped) cpSync(packageFile(name), join(cwd, name), { recursive: true });
  writeFileSync(join(cwd, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
  const { output } = await runProcess(['npm', 'pack', '--silent'], { cwd });
  const tarball = listFolder(cwd).find((name) => name.endsWith('.tgz'));
  if (!tarball) throw new GstackError('tool', `npm could not pack this copy of gstack: ${output.trim()}`);
  return join(cwd, tarball);
}
