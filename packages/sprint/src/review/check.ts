import {
  type CheckOf,
  GstackError,
  type Policy,
  printable,
  type Repo,
  roleOf,
  suggest,
  teamRoles,
  undeclaredCheck,
} from '@gstack/core';

/** The check that a name stands for: a check's id first, then a role. A role that no check uses can still be asked. */
export async function checkForRole(repo: Repo, policy: Policy, name: string): Promise<CheckOf<'role'>> {
  const checks = policy.checks.filter((check) => check.kind === 'role');
  const known =
    policy.roles.find((role) => role.name === name) ??
    policy.roles.find(({ aliases }) => aliases.includes(name));
  const declared = checks.find(({ id }) => id === name) ?? checks.find(({ role }) => role === known?.name);
  if (declared) return declared;
  if (known) return undeclaredCheck(known);
  // The policy leaves out a team's role that is broken. Loading it says what is wrong.
  const team = teamRoles(repo);
  if (Object.hasOwn(team, name)) (await import('../roles/load.ts')).loadRole(name, team);
  const fix = suggest(name, [...checks.map(({ id }) => id), ...policy.roles.map((role) => role.name)]);
  throw new GstackError('usage', `There is no role called "${printable(name)}".`, { fix });
}

/** Whether the role hands nothing back. One that a check names always answers, or its gate could never open. */
export function takesNoAnswer(policy: Policy, check: CheckOf<'role'>): boolean {
  return roleOf(policy, check)?.answer === 'none' && !policy.checks.includes(check);
}
