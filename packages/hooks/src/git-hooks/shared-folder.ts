// A `core.hooksPath` outside the repository serves other repositories too, so it is not ours to edit. This clone
// gets a folder of its own, whose hooks call the shared ones.
import { join } from 'node:path';
import { type Edits, listFolder, type Repo, shellQuote } from '@gstack/core';
import { hooksIn, hooksPathSetting, setHooksPath } from './folder.ts';

/** Holds the setting to go back to, when it was this clone's own. */
const FORMER = '.former';

export function forwardingFolder(repo: Repo): string {
  return `${repo.commonDir}/gstack/hooks`;
}

export function forwardTo(repo: Repo, edits: Edits, shared: string): void {
  const folder = forwardingFolder(repo);
  for (const name of hooksIn(shared)) {
    const hook = shellQuote(join(shared, name));
    edits.write(join(folder, name), `#!/bin/sh\n[ ! -x ${hook} ] || exec ${hook} "$@"\n`, {
      executable: true,
    });
  }
  edits.write(join(folder, FORMER), hooksPathSetting(repo, '--local'));
  setHooksPath(repo, folder);
}

export function isForwarding(folder: string): boolean {
  return folder.endsWith('/gstack/hooks');
}

export function stopForwarding(repo: Repo, edits: Edits): void {
  const folder = forwardingFolder(repo);
  if (isForwarding(hooksPathSetting(repo, '--local') ?? ''))
    setHooksPath(repo, edits.read(join(folder, FORMER)));
  for (const name of listFolder(folder)) edits.write(join(folder, name), undefined);
}
