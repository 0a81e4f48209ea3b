import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { GstackError, suggest } from '@gstack/core';
import { FLOW_SUFFIX, listFlows } from '../flow/replay.ts';
import { savedStatesFolder } from '../saved-state.ts';

const isName = (text: string) => !/[/\\]|\.(m?js|json)$/.test(text);

/** The file of a saved flow, given its name or its path from `folder`. */
export function flowFile(root: string, nameOrPath: string, folder = root): string {
  if (!isName(nameOrPath)) return resolve(folder, nameOrPath);
  const flows = new Map(listFlows(root).map((file) => [basename(file, FLOW_SUFFIX), file]));
  const file = flows.get(nameOrPath);
  if (file) return file;
  throw new GstackError('input', `There is no saved flow called "${nameOrPath}".`, {
    fix:
      flows.size > 0 ? suggest(nameOrPath, [...flows.keys()]) : 'Record one with: gstack browse record start',
  });
}

/** The file of a saved state, given its name or its path from `folder`. */
export function stateFile(root: string, nameOrPath: string, folder = root): string {
  const named = join(savedStatesFolder(root), `${nameOrPath}.json`);
  return isName(nameOrPath) && !existsSync(resolve(folder, nameOrPath)) ? named : resolve(folder, nameOrPath);
}
