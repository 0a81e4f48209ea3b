import { homedir } from 'node:os';
import { join } from 'node:path';
import { readText } from '@gstack/core';
import type { Host } from './host.ts';
import { settingAt } from './settings.ts';
import { settingsFiles } from './table.ts';

/** Why a host would skip hooks that are installed, if anything says so. */
export async function whyInactive(host: Host, root: string): Promise<string | undefined> {
  return switchedOff(host, root) ?? host.whyInactive?.(root);
}

/** The user's settings, then the project's: the last that says anything wins. */
function switchedOff(host: Host, root: string): string | undefined {
  if (!host.offSwitch) return undefined;
  const { path, value } = host.offSwitch;
  const files = [join(homedir(), host.file), ...settingsFiles(host).map((file) => join(root, file))];
  const file = files.findLast((each) => settingAt(readText(each), path) !== undefined);
  const isOff = file && settingAt(readText(file), path) === value;
  return isOff ? `${file} sets ${path.join('.')} to ${value}` : undefined;
}
