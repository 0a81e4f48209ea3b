import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { digestOf } from '../digest.ts';
import { GstackError } from '../errors.ts';
import { idOf, listTree, objectSizes, readBlobs, stateAt, textOfState } from '../git/objects.ts';
import type { Repo } from '../git/repo.ts';
import { LIMITS, tooLarge } from '../limits.ts';
import { POLICY_FILE, ROLES_FOLDER, RULES_FOLDER } from '../paths.ts';
import { readKeyed, writeKeyed } from '../system/cache.ts';
import { listFolder, readLimited, readText } from '../system/files.ts';
import { buildStamp } from '../system/places.ts';
import { decode } from '../text.ts';
import type { Policy, PolicySource } from './types.ts';

export function hasPolicy(repo: Repo): boolean {
  return existsSync(repo.path(POLICY_FILE));
}

/** The working tree's policy. */
export async function loadPolicy(repo: Repo): Promise<Policy> {
  if (!hasPolicy(repo)) {
    const committed = repo.git.attempt(['cat-file', '-e', `HEAD:${POLICY_FILE}`]).status === 0;
    const fix = committed ? `git restore --source=HEAD ${repo.shellPath(POLICY_FILE)}` : repo.command('init');
    throw new GstackError('policy', `There is no ${POLICY_FILE} in ${repo.root}.`, { fix });
  }
  const source = {
    name: POLICY_FILE,
    text: decode(readLimited(repo.path(POLICY_FILE), LIMITS.policyBytes, POLICY_FILE)),
    roles: teamRoles(repo),
  };
  if (repo.ci) return parsePolicy(source);

  // Loading the YAML parser and the schema would take longer than all the rest of a hook.
  const key = digestOf({ source, built: buildStamp() });
  const file = repo.cacheName('policy');
  const cached = readKeyed<Policy>(file, key);
  if (cached) return cached;
  const policy = await parsePolicy(source);
  writeKeyed(file, key, policy);
  return policy;
}

/** The policy in a commit, or undefined when it has none. `label` names the commit in messages. */
export async function loadPolicyAt(repo: Repo, commit: string, label: string): Promise<Policy | undefined> {
  const state = stateAt(repo, commit, POLICY_FILE);
  if (!state) return undefined;
  const name = `${label}:${POLICY_FILE}`;
  const [size = 0] = objectSizes(repo, [idOf(state)]);
  if (size > LIMITS.policyBytes) throw tooLarge(name, LIMITS.policyBytes);
  return parsePolicy({ name, text: textOfState(repo, state) ?? '', roles: teamRoles(repo, commit) });
}

export async function parsePolicy(source: PolicySource): Promise<Policy> {
  const { compilePolicy } = await import('./compile.ts');
  return compilePolicy(source);
}

/** The team's own roles, text by name, from the working tree or from a commit. */
export function teamRoles(repo: Repo, commit?: string): Record<string, string> {
  const files = teamFiles(repo, ROLES_FOLDER, /\.md$/, commit);
  return Object.fromEntries(files.map(([path, text]) => [posix.basename(path, '.md'), text]));
}

/** The team's own scan rules, text by path. */
export function teamRules(repo: Repo, commit?: string): Record<string, string> {
  return Object.fromEntries(teamFiles(repo, RULES_FOLDER, /\.ya?ml$/, commit));
}

function teamFiles(repo: Repo, folder: string, suffix: RegExp, commit?: string): [string, string][] {
  if (!commit) {
    const names = listFolder(repo.path(folder)).filter((name) => suffix.test(name));
    return names.map((name) => [`${folder}/${name}`, readText(repo.path(folder, name)) ?? '']);
  }
  const listed = listTree(repo, commit, { paths: [`${folder}/`], recursive: false });
  const entries = listed.filter(({ path }) => suffix.test(path));
  const blobs = readBlobs(
    repo,
    entries.map(({ id }) => id),
  );
  return entries.map(({ path }, at) => [path, decode(blobs[at] ?? Buffer.alloc(0))]);
}
