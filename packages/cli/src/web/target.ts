import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type AppSpec, type BaseApp, flowFile, parseUrl, privateFolder, stateFile } from '@gstack/browser';
import { GstackError, printable } from '@gstack/core';
import { note } from '../output/terminal.ts';
import type { AppFlags, LoginFlags } from './options.ts';

export interface Target {
  root: string;
  app: AppSpec;
  base?: BaseApp;
}

export function progress(line: string): void {
  note(printable(line));
}

export function loginOf(root: string, { pages, login, state }: LoginFlags) {
  const here = process.cwd();
  return { pages, login: login && flowFile(root, login, here), state: state && stateFile(root, state, here) };
}

export async function targetOf(given: string | undefined, flags: AppFlags): Promise<Target> {
  const root = process.cwd();
  if (!given && !flags.start) throw new GstackError('usage', 'Name a URL or a folder, or give --start.');
  const common = { folder: root, mount: flags.mount, readyMs: flags.ready, ...loginOf(root, flags) };
  const app = { ...common, build: flags.build, ...(given ? sourceOf(given) : { start: flags.start }) };
  const against = flags.against && { ...common, ...sourceOf(flags.against) };
  return { root, app, base: against ? (use) => use(against) : undefined };
}

function sourceOf(given: string): Pick<AppSpec, 'static' | 'url'> {
  const isAddress = /^(\w+:\/\/|localhost\b|\[|[\w.-]+:\d|([\w-]+\.)+(?!html?$)\w+(\/|$))/.test(given);
  return isAddress && !existsSync(given) ? { url: parseUrl(given) } : { static: given };
}

export function reportFolder(root: string, out: string | undefined, name: string): string {
  return out ? resolve(out) : privateFolder(root, `reports/${name}`);
}
