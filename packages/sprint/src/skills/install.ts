import { existsSync, lstatSync, rmdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { ignoredFolder, listFolder, readText, type TeamRoles, writeAtomic } from '@gstack/core';
import { loadRoles } from '../roles/load.ts';
import { type CommandTable, isGenerated, renderSkill } from './render.ts';

const SKILL_FILE = 'SKILL.md';
const DEFAULT_PREFIX = 'gstack-';
/** Hosts that read `.agents/skills` read a folder of their own beside it. */
const BESIDE_AGENTS = ['.codex', '.gemini', '.cursor', '.opencode', '.factory'];

export interface SkillOptions {
  commands: CommandTable;
  team?: TeamRoles;
  /** Goes before every name. Without it, `gstack-` goes before a name that is taken. */
  prefix?: string;
}

export interface InstalledSkills {
  /** Every skill that is now there. */
  names: string[];
  /** How many were written or removed. */
  changed: number;
  /** Roles whose name is someone's own skill. With no `name`, the prefixed one is taken too. */
  taken: { role: string; name?: string }[];
}

/** Makes a folder hold this version's skills, each ignored by git, and leaves all else in it alone. */
export async function installSkills(folder: string, options: SkillOptions): Promise<InstalledSkills> {
  const roles = loadRoles(options.team ?? {});
  const wanted = new Map([
    ...roles.flatMap((role) => role.aliases.map((alias) => [alias, role] as const)),
    ...roles.map((role) => [role.name, role] as const),
  ]);
  const names = new Map<string, string>();
  const taken: InstalledSkills['taken'] = [];
  for (const role of wanted.keys()) {
    const choices = [prefixed(options.prefix ?? '', role), prefixed(DEFAULT_PREFIX, role)];
    const name = choices.find((each) => (each === role || !wanted.has(each)) && !isTaken(folder, each));
    if (name) names.set(role, name);
    if (name !== choices[0]) taken.push({ role, name });
  }

  // Everything is rendered first, so that one broken role leaves the folder as it was.
  const skills = new Map<string, string>();
  for (const [key, role] of wanted) {
    const name = names.get(key);
    if (name) skills.set(name, await renderSkill(role, { name, names, commands: options.commands }));
  }
  const outdated = generatedSkills(folder).filter((name) => !skills.has(name));
  for (const name of outdated) removeSkill(join(folder, name));
  let changed = outdated.length;
  for (const [name, text] of skills) {
    const file = join(ignoredFolder(join(folder, name)), SKILL_FILE);
    if (readText(file) === text) continue;
    writeAtomic(file, text);
    changed += 1;
  }
  return { names: [...skills.keys()], changed, taken };
}

/** Removes what `installSkills` wrote, and gives the names. */
export function removeSkills(folder: string): string[] {
  const names = generatedSkills(folder);
  for (const name of names) removeSkill(join(folder, name));
  if (names.length > 0) removeIfEmpty(folder);
  return names;
}

export function generatedSkills(folder: string): string[] {
  return listFolder(folder).filter((name) => isOurs(join(folder, name)));
}

function prefixed(prefix: string, name: string): string {
  return name.startsWith(prefix) ? name : prefix + name;
}

function isOurs(path: string): boolean {
  return lstatSync(path).isDirectory() && isGenerated(readText(join(path, SKILL_FILE)) ?? '');
}

/** Also by a personal skill or a slash command of that name, which the host would run in place of ours. */
function isTaken(folder: string, name: string): boolean {
  const host = basename(dirname(folder));
  const hosts = host === '.agents' ? [host, ...BESIDE_AGENTS] : [host];
  const homes = [dirname(dirname(folder)), homedir()].flatMap((top) => hosts.map((each) => join(top, each)));
  return (
    [folder, ...homes.map((home) => join(home, 'skills'))].some((each) => isTheirs(join(each, name))) ||
    homes.some((home) => existsSync(join(home, 'commands', `${name}.md`)))
  );
}

function isTheirs(path: string): boolean {
  const found = existsSync(dirname(path)) && lstatSync(path, { throwIfNoEntry: false });
  if (!found) return false;
  const unused = found.isDirectory() && listFolder(path).every((file) => file === '.gitignore');
  return !unused && !isOurs(path);
}

function removeSkill(path: string): void {
  for (const file of [SKILL_FILE, '.gitignore']) rmSync(join(path, file), { force: true });
  removeIfEmpty(path);
}

function removeIfEmpty(path: string): void {
  if (lstatSync(path).isDirectory() && listFolder(path).length === 0) rmdirSync(path);
}
