import {
  builtInRoles,
  GstackError,
  packageFile,
  printable,
  ROLES_FOLDER,
  readText,
  splitFrontmatter,
  suggest,
} from '@gstack/core';
import type { RoleHeader } from './schema.ts';

/** A team's own roles, text by name, as `teamRoles` gives them. They replace the built-in ones. */
export type TeamRoles = Record<string, string>;

export interface Role extends RoleHeader {
  /** What to call it in messages. */
  file: string;
  /** As written, with its `{{parts}}` not yet filled in. */
  body: string;
}

export function roleNames(team: TeamRoles): string[] {
  // A folder of Markdown files often has one that describes the folder.
  const own = Object.keys(team).filter((name) => name.toLowerCase() !== 'readme');
  return [...new Set([...builtInRoles(), ...own])].sort();
}

export async function loadRole(name: string, team: TeamRoles): Promise<Role> {
  const names = roleNames(team);
  if (!names.includes(name))
    throw new GstackError('usage', `There is no role called "${printable(name)}".`, {
      fix: suggest(name, names),
    });
  const own = Object.hasOwn(team, name);
  const file = `${own ? ROLES_FOLDER : 'roles'}/${printable(name)}.md`;
  const { header, body } = splitFrontmatter((own ? team[name] : readText(packageFile(file))) ?? '');
  if (header === undefined) {
    throw new GstackError('policy', `${file} has no frontmatter.`, {
      fix: 'Start it with its name and description, as YAML between two lines of ---.',
    });
  }
  const { parseHeader } = await import('./schema.ts');
  return { ...parseHeader(file, name, header), file, body };
}

export function loadRoles(team: TeamRoles): Promise<Role[]> {
  return Promise.all(roleNames(team).map((name) => loadRole(name, team)));
}
