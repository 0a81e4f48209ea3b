import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { splitFrontmatter } from '@gstack/core';
import { answerSchema, documentAnswerSchema, installSkills, loadRoles } from '@gstack/sprint';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { commandTable } from '../../packages/cli/src/command-table.ts';
import { buildProgram } from '../../packages/cli/src/program.ts';
import { PROJECT } from '../support/sandbox.js';

const KB = 1000;
const roles = loadRoles({});
const skills = new Map();

beforeAll(async () => {
  const home = mkdtempSync(join(tmpdir(), 'gstack-skills-'));
  vi.stubEnv('HOME', home);
  const folder = join(home, '.agents/skills');
  const { names } = await installSkills(folder, { commands: (path) => commandTable(buildProgram, path) });
  for (const name of names) skills.set(name, readFileSync(join(folder, name, 'SKILL.md'), 'utf8'));
  vi.unstubAllEnvs();
  rmSync(home, { recursive: true });
});

const sizeOf = (...names) => names.reduce((sum, name) => sum + Buffer.byteLength(skills.get(name)), 0);
const headerOf = (skill) => parse(splitFrontmatter(skill).header);

describe('the rendered skills', () => {
  test('keep to their size budgets', () => {
    expect([...skills.keys()].filter((name) => sizeOf(name) > 8 * KB)).toEqual([]);
    expect(
      sizeOf('office-hours', 'plan-eng-review', 'review', 'qa', 'cso', 'ship', 'retro'),
    ).toBeLessThanOrEqual(40 * KB);
    const descriptions = [...skills.values()].map((skill) => headerOf(skill).description);
    expect(Buffer.byteLength(descriptions.join(''))).toBeLessThanOrEqual(4 * KB);
  });

  test('are Agent Skills, with every part filled in and every command behind the launcher', () => {
    for (const [name, skill] of skills) {
      expect(headerOf(skill)).toEqual({ name, description: expect.any(String) });
      expect(skill, name).not.toMatch(/\{\{[a-z]|`(npx )?gstack [a-z]|^ *gstack [a-z]+ [-<A-Z]/m);
    }
  });

  test('name only skills that exist', () => {
    for (const [name, skill] of skills) {
      const named = [...skill.matchAll(/`\/([a-z][a-z-]*)`/g)].map(([, other]) => other);
      expect(
        named.filter((other) => !skills.has(other)),
        name,
      ).toEqual([]);
    }
  });

  test('give example answers that validate, in a form that a shell takes as it stands', () => {
    const examples = [...skills.values()].flatMap((skill) => [
      ...skill.matchAll(/ submit (\S+) - <<'JSON'\n(.*?)\n( *)JSON$/gms),
    ]);
    expect(examples.length).toBeGreaterThan(10);
    for (const [, name, json, indent] of examples) {
      const schema = roles.find((role) => role.name === name).writes ? documentAnswerSchema : answerSchema;
      expect([name, schema.safeParse(JSON.parse(json)).error, indent]).toEqual([name, undefined, '']);
    }
  });

  test('ask for each section that submit will require', () => {
    for (const { name, sections } of roles) {
      const text = skills.get(name).replace(/\s+/g, ' ');
      expect(
        sections.filter((title) => !text.includes(title)),
        name,
      ).toEqual([]);
    }
  });
});

test('every document that a role reads is written by one, with the section that is asked for', () => {
  for (const input of new Set(roles.flatMap(({ reads }) => reads).filter((name) => name !== 'findings'))) {
    const [document, section] = input.split('#');
    const writers = roles.filter(({ writes }) => writes === document);
    expect(writers, input).toHaveLength(1);
    if (section) expect(writers[0].sections).toContain(section);
  }
});

test.each(['cso', 'plan-eng-review'])('the eval cases of %s quote their bugs, and some have none', (role) => {
  const folder = join(PROJECT, 'roles/evals', role);
  const cases = readdirSync(folder).map((name) => parse(readFileSync(join(folder, name), 'utf8')));
  for (const { after, bugs } of cases)
    for (const { file, quote } of bugs) expect(after[file]).toContain(quote);
  expect(new Set(cases.map(({ bugs }) => bugs.length > 0)).size).toBe(2);
});
