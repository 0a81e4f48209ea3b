import { join, posix } from 'node:path';
import { GSTACK_FOLDER, LAUNCHER_FILE, readText, withJsonKey, withoutJsonKey } from '@gstack/core';
import { readManifest } from '../manifest.ts';
import { packageManagerIn } from '../package-manager.ts';
import type { Setup, Step } from '../setup.ts';

// In a script, `gstack` is the copy in node_modules and never the registry's.
const CALL = String.raw`(?:sh \.gstack/bin/)?gstack`;
const OURS = String.raw`\(${CALL} install \|\| exit 0\)|${CALL} install \|\| exit 0|${CALL} hook (?:pre|post)deploy`;

function projectFolder({ pin }: Setup): string {
  return pin.folder === GSTACK_FOLDER ? '.' : pin.folder;
}

/** `prepare` wires each clone, and `predeploy` and `postdeploy` put the deploy gate around a deploy script. */
export const packageScripts: Step = {
  project(setup) {
    const folder = setup.repo.path(projectFolder(setup));
    const manifest = readManifest(folder);
    if (!manifest) return;
    const gstack = setup.pin.folder === GSTACK_FOLDER ? `sh ${LAUNCHER_FILE}` : 'gstack';
    const { skipsLifecycle } = packageManagerIn(folder);

    // A production install has no gstack, and must still succeed.
    const install = `${gstack} install || exit 0`;
    const addInstall = (old?: string) => (old ? `${old} && (${install})` : install);
    // The users of a published package would run its `postinstall` too.
    if (!skipsLifecycle || manifest.private)
      addTo(setup, skipsLifecycle ? 'postinstall' : 'prepare', addInstall);
    else setup.notes.push(`Yarn runs no prepare script, so in each new clone run: ${LAUNCHER_FILE} install`);
    if (/^ignore-scripts *= *true/m.test(readText(join(folder, '.npmrc')) ?? ''))
      setup.notes.push(`.npmrc turns scripts off, so in each new clone run: ${LAUNCHER_FILE} install`);

    const deploys = Object.keys(manifest.scripts ?? {}).includes('deploy');
    if (!deploys) return;
    addTo(setup, skipsLifecycle ? 'deploy' : 'predeploy', (old) => before(`${gstack} hook predeploy`, old));
    if (!skipsLifecycle) addTo(setup, 'postdeploy', (old) => before(`${gstack} hook postdeploy`, old));
  },

  remove(setup) {
    const folder = projectFolder(setup);
    for (const [name, script] of Object.entries(readManifest(setup.repo.path(folder))?.scripts ?? {})) {
      const rest = String(script)
        .replace(new RegExp(`^(?:${OURS}) && \\((.*[;|].*)\\)$`), '$1')
        .replace(new RegExp(` && (?:${OURS})|(?:${OURS})(?: && |$)`), '');
      if (rest === script) continue;
      setup.edits.update(posix.join(folder, 'package.json'), (text) =>
        rest ? withJsonKey(text, ['scripts', name], rest) : withoutJsonKey(text, ['scripts', name]),
      );
    }
  },
};

// Without the brackets, `gate && a || b` would run `b` and succeed when the gate is closed.
function before(ours: string, old: string | undefined): string {
  if (!old) return ours;
  return /[;|]/.test(old) ? `${ours} && (${old})` : `${ours} && ${old}`;
}

function addTo(setup: Setup, name: string, change: (old: string | undefined) => string): void {
  const folder = projectFolder(setup);
  const old = readManifest(setup.repo.path(folder))?.scripts?.[name];
  if (old && /gstack (install|hook)/.test(old)) return;
  setup.edits.update(posix.join(folder, 'package.json'), (text) =>
    withJsonKey(text, ['scripts', name], change(old)),
  );
}
