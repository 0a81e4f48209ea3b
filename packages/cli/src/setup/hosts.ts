import { existsSync } from 'node:fs';
import { LAUNCHER_FILE, type Repo, readText } from '@gstack/core';
import { HOSTS, type Host, hostNamed } from '@gstack/hooks';
import { hasProcessBlock } from '@gstack/sprint';

export type Reader = Pick<Host, 'skills' | 'instructions'>;

/** These take no hooks from a project. They get the skills and the instructions, and git's hooks are their gate. */
const HOOKLESS_NAMES = ['slate', 'hermes', 'openclaw'];
const HOOKLESS: Reader = { skills: '.agents/skills', instructions: 'AGENTS.md' };

/** The hosts whose settings call gstack. */
export function configuredHosts(repo: Repo): Host[] {
  return HOSTS.filter(({ file }) => readText(repo.path(file))?.includes(LAUNCHER_FILE));
}

export function hostsInUse(repo: Repo): Host[] {
  return HOSTS.filter(({ signs }) => signs.some((sign) => existsSync(repo.path(sign))));
}

export function detectedHosts(repo: Repo): Host[] {
  const found = hostsInUse(repo);
  return found.length > 0 ? found : [hostNamed('claude')];
}

/** Reads `--host`: names with commas between them, or `none`. */
export function hostsNamed(list: string): Host[] {
  return namesIn(list)
    .filter((name) => name && name !== 'none' && !HOOKLESS_NAMES.includes(name))
    .map(hostNamed);
}

export function namesHookless(list = ''): boolean {
  return namesIn(list).some((name) => HOOKLESS_NAMES.includes(name));
}

/** Such a host has no settings file, so the block in its instructions is the only sign of it. */
export function hasHookless(repo: Repo): boolean {
  return hasProcessBlock(readText(repo.path(HOOKLESS.instructions)));
}

/** All that read skills and instructions. */
export function readersOf({ hosts, hookless }: { hosts: Host[]; hookless: boolean }): Reader[] {
  return hookless ? [...hosts, HOOKLESS] : hosts;
}

function namesIn(list: string): string[] {
  return list.split(',').map((name) => name.trim());
}
