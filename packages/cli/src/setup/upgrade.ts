import { existsSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { GstackError, gstackVersion, packageFile, readText, runProcess, scratchFolder } from '@gstack/core';
import { note, writeTo } from '../output/terminal.ts';
import { apply, type Outcome } from './apply.ts';
import { newsSince } from './changelog.ts';
import { readManifest } from './manifest.ts';
import { pinnedFile } from './pin.ts';
import type { Setup } from './setup.ts';
import { isGitUrl } from './source.ts';
import { setUpProject } from './steps.ts';

export interface Upgrade extends Outcome {
  from: { version: string | undefined; spec: string };
  to: { version: string; spec: string };
  changelog: string;
}

/** Pins the gstack that is running, and writes its launcher, hooks and skills. */
export async function upgradeToRunningCopy(setup: Setup): Promise<Upgrade> {
  const { repo, pin } = setup;
  const old = repo.path(pinnedFile(pin.folder));
  const from = { version: readManifest(old)?.version, spec: pin.spec };
  const changelog = newsSince(
    readText(join(old, 'CHANGELOG.md')) ?? '',
    readText(packageFile('CHANGELOG.md')) ?? '',
  );
  pin.spec = '';
  const outcome = await apply(setup, () => setUpProject(setup));
  return { ...outcome, from, to: { version: gstackVersion(), spec: pin.spec }, changelog };
}

/** Fetches that gstack and lets it do the upgrade: only it knows what its own files should hold. */
export async function upgradeFrom(source: string, flags: string[]): Promise<number> {
  const spec = specOf(source);
  const cwd = scratchFolder('upgrade');
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ private: true, dependencies: { gstack: spec } }));
  note(`Fetching ${source}`);
  const { output } = await runProcess(['npm', 'install', '--no-audit', '--no-fund'], { cwd });
  const program = join(cwd, pinnedFile('.', 'dist/gstack.cjs'));
  if (!existsSync(program)) {
    throw new GstackError(
      'tool',
      `${source} did not give a gstack, so nothing was changed.\n${output.trim()}`,
      {
        fix: 'Check the address, and that you may read it.',
      },
    );
  }
  const { exitCode } = await runProcess([process.execPath, program, 'upgrade', ...flags], {
    cwd: process.cwd(),
    onOutput: (chunk, stream) => writeTo(stream === 'stdout' ? 1 : 2, chunk.toString()),
  });
  return exitCode;
}

function specOf(source: string): string {
  const file = resolve(source.replace(/^file:/, ''));
  if (/\.(tgz|tar\.gz)$/.test(file) && existsSync(file)) return `file:${file}`;
  if (isGitUrl(source) || /^https?:/.test(source)) return source;
  throw new GstackError('usage', `"${source}" is not a git URL, or a tarball that exists.`, {
    fix: 'Give one of those. The package called gstack on the npm registry is unrelated, so a version will not do.',
  });
}
