import { parseRole, type Role, roleNames, roleSource, type TeamRoles } from '@gstack/core';

export function loadRole(name: string, team: TeamRoles): Role {
  return parseRole(roleSource(name, team));
}

export function loadRoles(team: TeamRoles): Role[] {
  return roleNames(team).map((name) => loadRole(name, team));
}
