import { GstackError, suggest } from '@gstack/core';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { cursor } from './cursor.ts';
import { droid } from './droid.ts';
import { gemini } from './gemini.ts';
import type { Host } from './host.ts';
import { kiro } from './kiro.ts';
import { opencode } from './opencode.ts';

export const HOSTS: readonly Host[] = [claude, codex, gemini, cursor, copilot, opencode, droid, kiro];

export function hostNamed(name: string): Host {
  const host = HOSTS.find((each) => each.name === name);
  if (host) return host;
  const names = HOSTS.map((each) => each.name);
  throw new GstackError('usage', `There is no agent host called "${name}".`, { fix: suggest(name, names) });
}

/** The files, relative to the repository's root, that hold a host's hooks. */
export function settingsFiles(host: Host): string[] {
  return host.localFile ? [host.file, host.localFile] : [host.file];
}
