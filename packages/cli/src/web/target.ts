import { existsSync } from 'node:fs';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { type AppSpec, type BaseApp, flowFile, parseUrl, reportsFolder, stateFile } from '@gstack/browser';
import { appIn, baseOf, Workspaces } from '@gstack/checks';
import {
  type Check,
  chosenContext,
  describeBase,
  findRepo,
  GstackError,
  hasPolicy,
  isInside,
  loadPolicy,
  POLICY_FILE,
  type Policy,
  parsePolicy,
  printable,
  type Repo,
} from '@gstack/core';
import { note } from '../output/terminal.ts';
import { detectApp } from './detect.ts';
import type { AppFlags, LoginFlags } from './options.ts';

export interface Target {
  root: string;
  app: AppSpec;
  base?: BaseApp;
  baseMayLackApp?: boolean;
  /** The policy's checks, whose settings apply when the app is the policy's too. */
  checks: Check[];
}

const NO_POLICY = { name: POLICY_FILE, text: 'version: 1\nstages:\ngates:\n', roles: {} };

export function progress(line: string): void {
  note(printable(line));
}

/** These commands work without a policy, and outside a repository. */
export async function surroundings(): Promise<{ root: string; repo?: Repo; policy?: Policy }> {
  const repo = findRepo();
  const policy = repo && hasPolicy(repo) ? await loadPolicy(repo) : undefined;
  return { root: repo?.root ?? process.cwd(), repo, policy };
}

export function loginOf(root: string, { login, state }: LoginFlags): Pick<AppSpec, 'login' | 'state'> {
  const here = process.cwd();
  return {
    ...(login && { login: flowFile(root, login, here) }),
    ...(state && { state: stateFile(root, state, here) }),
  };
}

/** With `findsBase`, any app that is built from the repository is compared with the base; else only the policy's. */
export async function targetOf(
  given: string | undefined,
  flags: AppFlags,
  { findsBase = false } = {},
): Promise<Target> {
  if (given && flags.start)
    throw new GstackError('usage', 'Name a URL or a folder, or give --start, not both.');
  if (flags.against && flags.base) throw new GstackError('usage', 'Give --against or --base, not both.');
  const { root, repo, policy } = await surroundings();
  const declared = given || flags.start ? undefined : policy?.app;
  const { build, mount, pages, ready: readyMs } = flags;
  const overrides = Object.entries({ build, mount, pages, readyMs }).filter(
    ([, value]) => value !== undefined,
  );
  const app: AppSpec = {
    ...(declared
      ? appIn({ folder: root }, declared, root)
      : { folder: process.cwd(), ...sourceOf(given, flags.start) }),
    ...Object.fromEntries(overrides),
    ...loginOf(root, flags),
  };
  const target = { root, app, checks: declared ? (policy?.checks ?? []) : [] };

  if (flags.against) {
    const other = {
      ...app,
      folder: process.cwd(),
      url: undefined,
      static: undefined,
      start: undefined,
      build: undefined,
    };
    const against = { ...other, ...sourceOf(flags.against) };
    if (against.static && !existsSync(against.static))
      throw new GstackError('input', `There is no folder at ${resolve(against.static)}.`);
    return { ...target, base: (use) => use(against) };
  }
  const isOwn = !app.url && isInside(root, resolve(app.folder, app.static ?? '.'));
  if (flags.base && !(repo && isOwn)) {
    throw new GstackError('usage', '--base needs an app that is served from this repository.', {
      fix: 'Use --against.',
    });
  }
  const wantsBase = flags.base ?? Boolean(declared || (findsBase && (app.build || app.start)));
  if (!repo || !isOwn || !wantsBase) return target;
  const rules = { ...(policy ?? (await parsePolicy(NO_POLICY))), app: declared };
  const context = await chosenContext(repo, rules, { base: flags.base || undefined });
  progress(`Base: ${describeBase(context.base)}`);
  return { ...target, ...(await baseOf(context, new Workspaces(context), app, relative(root, app.folder))) };
}

function sourceOf(given: string | undefined, start?: string): Omit<AppSpec, 'folder'> {
  if (start) return { start };
  if (!given) return detected();
  const isAddress = /^(\w+:\/\/|localhost\b|\[|[\w.-]+:\d|([\w-]+\.)+(?!html?$)\w+(\/|$))/.test(given);
  if (isAddress && !existsSync(given)) return { url: parseUrl(given) };
  // Relative, so that it means the same in a checkout of the base.
  return { static: isAbsolute(given) ? relative(process.cwd(), given) || '.' : given };
}

function detected(): Omit<AppSpec, 'folder'> {
  const app = detectApp(process.cwd());
  if (app) return app;
  throw new GstackError('usage', 'Found no web app here.', {
    fix: `Name a URL or a folder, give --start, or add "app" to ${POLICY_FILE}.`,
  });
}

export function reportFolder(root: string, out: string | undefined, name: string): string {
  return out ? resolve(out) : join(reportsFolder(root), name);
}
