import {
  builtInRoles,
  type CheckOf,
  definitionOf,
  GstackError,
  type Policy,
  type Repo,
  suggest,
  teamRoles,
} from '@gstack/core';

/** The check that a name stands for: a check's id first, then a role. A role that no check uses can still be asked. */
export function checkForRole(repo: Repo, policy: Policy, name: string): CheckOf<'role'> {
  const checks = policy.checks.filter((check) => check.kind === 'role');
  const declared = checks.find(({ id }) => id === name) ?? checks.find(({ role }) => role === name);
  if (declared) return declared;
  const roles = [...builtInRoles(), ...Object.keys(teamRoles(repo))];
  if (!roles.includes(name)) {
    const fix = suggest(name, [...checks.map(({ id }) => id), ...roles]);
    throw new GstackError('usage', `There is no role called "${name}".`, { fix });
  }
  return { kind: 'role', id: name, role: name, stage: '', definition: definitionOf(name, { role: name }) };
}
