import { join } from 'node:path';
import { withMarkedLines, withoutMarkedLines } from '@gstack/core';
import { addHooks, HOSTS, hookFileText, removeHooks, settingsFiles } from '@gstack/hooks';
import { withoutProcessBlock, withProcessBlock } from '@gstack/sprint';
import { readersOf } from '../hosts.ts';
import { policyIfValid, type Setup, type Step } from '../setup.ts';

const excludeFile = ({ repo }: Setup) => join(repo.commonDir, 'info/exclude');

/** Each agent host's hooks, and the block in its standing instructions. */
export const hostSettings: Step = {
  async project(setup) {
    const { edits, hosts } = setup;
    const prefix = (await policyIfValid(setup))?.skills?.prefix;
    for (const host of hosts) {
      const text = hookFileText(host, (file) => edits.read(file));
      edits.write(host.file, addHooks(host, text));
    }
    for (const { instructions } of readersOf(setup)) {
      edits.write(instructions, withProcessBlock(edits.read(instructions), instructions, prefix));
    }
  },

  clone(setup) {
    const { edits, hosts } = setup;
    const ignored: string[] = [];
    for (const host of hosts) {
      const file = host.localFile;
      if (!file) continue;
      edits.write(file, addHooks(host, edits.read(file), file));
      ignored.push(`/${file}`);
    }
    if (ignored.length > 0)
      edits.write(excludeFile(setup), withMarkedLines(edits.read(excludeFile(setup)), ignored));
  },

  remove(setup) {
    const { edits } = setup;
    for (const host of HOSTS) {
      for (const file of settingsFiles(host)) edits.update(file, (text) => removeHooks(host, text, file));
      edits.update(host.instructions, withoutProcessBlock);
    }
    edits.update(excludeFile(setup), withoutMarkedLines);
  },
};
