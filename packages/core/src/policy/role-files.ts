import { GstackError } from '../errors.ts';
import { ROLES_FOLDER } from '../paths.ts';
import { readText } from '../system/files.ts';
import { packageFile } from '../system/places.ts';
import { printable, suggest } from '../text.ts';
import { builtInRoles } from './checks.ts';

/** A team's own roles, text by name. They replace the built-in ones. */
export type TeamRoles = Record<string, string>;

export interface RoleSource {
  name: string;
  file: string;
  text: string;
}

export function roleNames(team: TeamRoles): string[] {
  // A folder of Markdown files often has one that describes the folder.
  const own = Object.keys(team).filter((name) => name.toLowerCase() !== 'readme');
  return [...new Set([...builtInRoles(), ...own])].sort();
}

export function roleSource(name: string, team: TeamRoles): RoleSource {
  if (Object.hasOwn(team, name)) return { name, file: `${ROLES_FOLDER}/${name}.md`, text: team[name] ?? '' };
  const file = `roles/${name}.md`;
  const text = /^[a-z0-9-]+$/.test(name) ? readText(packageFile(file)) : undefined;
  if (text) return { name, file, text };
  throw new GstackError('usage', `There is no role called "${printable(name)}".`, {
    fix: suggest(name, roleNames(team)),
  });
}
