import { existsSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import { digestOf } from '../digest.ts';
import { GstackError } from '../errors.ts';
import { idOf, listTree, objectSizes, readBlobs, stateAt, textOfState } from '../git/objects.ts';
import type { Repo } from '../git/repo.ts';
import { LIMITS, tooLarge } from '../limits.ts';
import { POLICY_FILE, ROLES_FOLDER } from '../paths.ts';
import { readCache, writeCache } from '../system/cache.ts';
import { listFolder, readLimited, readText } from '../system/files.ts';
import { packageFile } from '../system/places.ts';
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
  const built = statSync(packageFile('dist/gstack.cjs'), { throwIfNoEntry: false })?.ctimeMs;
  const key = `${digestOf({ source, built })}\n`;
  const file = repo.cacheName('policy');
  const cached = readCache(file);
  if (cached?.startsWith(key)) return JSON.parse(cached.slice(key.length));
  const policy = await parsePolicy(source);
  writeCache(file, key + JSON.stringify(policy));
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
  const nameOf = (path: string) => posix.basename(path, '.md');
  if (!commit) {
    const files = listFolder(repo.path(ROLES_FOLDER)).filter((name) => name.endsWith('.md'));
    return Object.fromEntries(
      files.map((file) => [nameOf(file), readText(repo.path(ROLES_FOLDER, file)) ?? '']),
    );
  }
  const listed = listTree(repo, commit, { paths: [`${ROLES_FOLDER}/`], recursive: false });
  const entries = listed.filter(({ path }) => path.endsWith('.md'));
  const blobs = readBlobs(
    repo,
    entries.map(({ id }) => id),
  );
  return Object.fromEntries(
    entries.map(({ path }, at) => [nameOf(path), decode(blobs[at] ?? Buffer.alloc(0))]),
  );
}
