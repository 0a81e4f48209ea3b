import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { userConfigFolder } from '../system/places.ts';
import type { Settings } from './read.ts';

export function settingsPath(): string {
  return join(userConfigFolder(), 'config.yml');
}

/** The personal settings. Most people have none, and then the parser is not even loaded. */
export async function loadSettings(): Promise<Settings> {
  if (!existsSync(settingsPath())) return {};
  const { readSettingsFile } = await import('./read.ts');
  return readSettingsFile(settingsPath());
}
