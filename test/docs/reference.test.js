import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { examplesOf } from '../../packages/cli/src/help.ts';
import { buildProgram } from '../../packages/cli/src/program.ts';
import { parsePolicy, policyJsonSchema } from '../../packages/core/src/index.ts';
import { commandsPage, policyPage } from '../../scripts/reference.mjs';
import { PROJECT } from '../support/sandbox.js';

const PAGES = [
  'README.md',
  ...readdirSync(join(PROJECT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(join(PROJECT, page), 'utf8');

test('the reference pages are current; `npm run docs` renews them', async () => {
  await expect(commandsPage(await buildProgram(), examplesOf)).toMatchFileSnapshot(
    join(PROJECT, 'docs/commands.md'),
  );
  await expect(policyPage(policyJsonSchema())).toMatchFileSnapshot(join(PROJECT, 'docs/policy-reference.md'));
});

test('every command has an example', async () => {
  const all = (command) => command.commands.flatMap((child) => [child, ...all(child)]);
  expect(
    all(await buildProgram())
      .filter((command) => examplesOf(command).length === 0)
      .map((command) => command.name()),
  ).toEqual([]);
});

test('every whole policy in the docs is valid', async () => {
  const policies = PAGES.flatMap((name) =>
    [...read(name).matchAll(/```yaml\n(version: 1\n.*?)```/gs)].map(([, text]) => ({
      name,
      text,
      roles: {},
    })),
  );
  expect(policies.length).toBeGreaterThan(1);
  for (const source of policies) await parsePolicy(source);
});

test('every link between pages leads to a file and a heading', () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!\w+:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(join(PROJECT, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : [`${page}: ${link}`];
    }),
  );
  expect(broken).toEqual([]);
});
