import { rmSync } from 'node:fs';
import { posix } from 'node:path';
import {
  GSTACK_FOLDER,
  GstackError,
  gstackVersion,
  listFolder,
  sha256,
  withJsonKey,
  withoutJsonKey,
} from '@gstack/core';
import { formerLockfiles } from '../lockfile.ts';
import { readManifest } from '../manifest.ts';
import { installPackages } from '../packages.ts';
import { installCommand, isInstalled, pinnedFile } from '../pin.ts';
import type { Setup, Step } from '../setup.ts';
import { ownSource } from '../source.ts';

const OWN_MANIFEST = '{\n  "private": true\n}\n';
const TARBALL = /^gstack-.*\.tgz$/;

/** The dependency on gstack, and its installed copy. A pin that exists is left alone. */
export const pinnedCopy: Step = {
  async project(setup) {
    const { repo, edits, pin } = setup;
    const isNew = !pin.spec;
    if (isNew) await pinRunningCopy(setup);
    if (!isNew && !edits.unfinished?.packages && isInstalled(repo, pin.folder)) return;
    if (!setup.installsPackages) {
      setup.notes.push(`The pinned copy is not installed yet. Run: ${installCommand(repo, pin.folder)}`);
      return;
    }
    await installPackages(setup);
    if (isInstalled(repo, pin.folder)) return;
    throw new GstackError(
      'state',
      `${pinnedFile(pin.folder)} (${pin.spec}) is not this gstack, or was not built.`,
      {
        fix: 'Remove the "gstack" dependency, and run init from a tarball of gstack.',
      },
    );
  },

  async remove(setup) {
    const { repo, edits, pin } = setup;
    removeTarballs(setup);
    if (!pin.spec) return;
    const manifest = posix.join(pin.folder, 'package.json');
    if (pin.folder === GSTACK_FOLDER) {
      rmSync(repo.path(GSTACK_FOLDER, 'node_modules'), { recursive: true, force: true });
      edits.write(manifest, undefined);
    } else {
      for (const list of ['dependencies', 'devDependencies']) {
        edits.update(manifest, (text) => withoutJsonKey(text, [list, 'gstack']));
      }
      await dropPackages(setup);
    }
  },
};

async function dropPackages(setup: Setup): Promise<void> {
  const { repo, edits, pin, notes } = setup;
  const former = formerLockfiles(setup);
  const restore = () => {
    for (const [path, text] of former) edits.write(path, text);
  };
  const byHand = () => notes.push(`To bring the lockfile in step, run: ${installCommand(repo, pin.folder)}`);
  restore();
  // The hooks are gone by now, so a failure here must not bring the rest back.
  if (setup.installsPackages && isInstalled(repo, pin.folder)) await installPackages(setup).catch(byHand);
  else byHand();
  // Any install tidies a lockfile that another release of the package manager wrote.
  restore();
}

async function pinRunningCopy(setup: Setup): Promise<void> {
  const { repo, edits, pin } = setup;
  const folder = repo.path(pin.folder);
  const source = await ownSource(folder);
  removeTarballs(setup);
  if ('url' in source) {
    pin.spec = source.url;
    if (pin.spec.startsWith('git+file:'))
      setup.notes.push(
        'The pin names a folder on this machine. For teammates and CI, upgrade to a URL or a tarball.',
      );
  } else {
    // Package managers cache a tarball by its name, so new content needs a new one.
    const file = `${GSTACK_FOLDER}/gstack-${gstackVersion()}-${sha256(source.tarball).slice(0, 8)}.tgz`;
    edits.write(file, source.tarball);
    pin.spec = `file:${posix.relative(`/${pin.folder}`, `/${file}`)}`;
  }
  const manifest = posix.join(pin.folder, 'package.json');
  const forProduction = pin.folder === GSTACK_FOLDER || readManifest(folder)?.dependencies?.gstack;
  const key = [forProduction ? 'dependencies' : 'devDependencies', 'gstack'];
  edits.write(manifest, withJsonKey(edits.read(manifest) ?? OWN_MANIFEST, key, pin.spec, { sorted: true }));
}

function removeTarballs({ repo, edits }: Setup): void {
  const names = listFolder(repo.path(GSTACK_FOLDER)).filter((name) => TARBALL.test(name));
  for (const name of names) edits.write(`${GSTACK_FOLDER}/${name}`, undefined);
}
