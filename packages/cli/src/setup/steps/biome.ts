// Biome has no ignore file, and reads git's only when it is told to.
import { withJsonKey, withoutJsonKey } from '@gstack/core';
import { parse } from 'jsonc-parser';
import { readManifest } from '../manifest.ts';
import type { Setup, Step } from '../setup.ts';
import { formatFiles, generatedPaths } from './formatters.ts';

function settingsOf({ edits }: Setup) {
  const file = ['biome.json', 'biome.jsonc'].find((name) => edits.read(name) !== undefined) ?? '';
  return file ? { file, ...parse(edits.read(file) ?? '') } : undefined;
}

const OURS = /^\[\{"includes":\["\.gstack\/\*\*"[^{]*\{"enabled":false\}\}\]$/;

export const biome: Step = {
  async project(setup) {
    const settings = settingsOf(setup);
    const version = readManifest(setup.repo.path('node_modules/@biomejs/biome'))?.version ?? '';
    // Release 1 reads no Markdown, which is all that would trouble it.
    if (!settings || settings.vcs?.useIgnoreFile || version.startsWith('1.')) return;
    if (JSON.stringify(settings).includes('.gstack')) return;
    const includes = generatedPaths(setup).map((path) => (path.endsWith('.json') ? path : `${path}/**`));
    if (settings.overrides) {
      setup.notes.push(
        `If Biome reports generated files, leave these out in ${settings.file}: ${includes.join(', ')}`,
      );
      return;
    }
    const overrides = [{ includes, formatter: { enabled: false } }];
    setup.edits.update(settings.file, (text) => withJsonKey(text, ['overrides'], overrides));
    await formatFiles(setup, [settings.file]);
  },

  remove(setup) {
    const settings = settingsOf(setup);
    if (!OURS.test(JSON.stringify(settings?.overrides))) return;
    setup.edits.update(settings.file, (text) => withoutJsonKey(text, ['overrides']));
  },
};
