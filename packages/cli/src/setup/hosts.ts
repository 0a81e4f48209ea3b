import { existsSync } from 'node:fs';
import { LAUNCHER_FILE, type Repo, readText } from '@gstack/core';
import { HOSTS, type Host, hostNamed } from '@gstack/hooks';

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
  const names = list.split(',').map((name) => name.trim());
  return names.filter((name) => name && name !== 'none').map(hostNamed);
}
