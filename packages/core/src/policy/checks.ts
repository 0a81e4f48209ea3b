import { digestOf } from '../digest.ts';
import { GstackError } from '../errors.ts';
import { POLICY_FILE } from '../paths.ts';
import { listFolder } from '../system/files.ts';
import { packageFile } from '../system/places.ts';
import { suggest } from '../text.ts';
import type { Check, CheckOf, Policy } from './types.ts';

export function findCheck(policy: Policy, id: string): Check {
  const check = policy.checks.find((each) => each.id === id);
  if (check) return check;
  const fix = suggest(
    id,
    policy.checks.map((each) => each.id),
  );
  throw new GstackError('usage', `${POLICY_FILE} has no check called "${id}".`, { fix });
}

/** The keys left out say when a check runs and whose word counts. They cannot change its result. */
export function definitionOf(id: string, written: object): string {
  return digestOf({
    ...written,
    id,
    needs: undefined,
    timeout: undefined,
    accept: undefined,
    others: undefined,
    secondOpinion: undefined,
    budget: undefined,
  });
}

/** The check that stands in for a role which the policy does not name. */
export function undeclaredCheck({ name: role, stage }: { name: string; stage: string }): CheckOf<'role'> {
  return { kind: 'role', id: role, role, stage, definition: definitionOf(role, { role }) };
}

export function builtInRoles(): string[] {
  return listFolder(packageFile('roles')).flatMap((name) =>
    name.endsWith('.md') ? [name.slice(0, -3)] : [],
  );
}
