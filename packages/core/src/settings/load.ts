import { join } from 'node:path';
import { digestOf } from '../digest.ts';
import { readKeyed, writeKeyed } from '../system/cache.ts';
import { readText } from '../system/files.ts';
import { buildStamp, userConfigFolder } from '../system/places.ts';
import type { Settings } from './read.ts';

export function settingsPath(): string {
  return join(userConfigFolder(), 'config.yml');
}

/** The personal settings. Every hook asks for them, and loading their parser would double its time. */
export async function loadSettings(): Promise<Settings> {
  const text = readText(settingsPath());
  if (text === undefined) return {};
  const key = digestOf({ text, built: buildStamp() });
  const cached = readKeyed<Settings>('settings', key);
  if (cached) return cached;
  const { parseSettings } = await import('./read.ts');
  const settings = parseSettings(settingsPath(), text);
  writeKeyed('settings', key, settings);
  return settings;
}
