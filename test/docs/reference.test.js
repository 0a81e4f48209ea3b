import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { examplesOf } from '../../packages/cli/src/help.ts';
import { buildProgram } from '../../packages/cli/src/program.ts';
import { policyJsonSchema } from '../../packages/core/src/index.ts';
import { commandsPage, policyPage } from '../../scripts/reference.mjs';
import { PROJECT } from '../support/sandbox.js';
import { PAGES, read } from './pages.js';

test('the reference pages are current; `npm run docs` renews them', async () => {
  await expect(commandsPage(await buildProgram(), examplesOf)).toMatchFileSnapshot(
    join(PROJECT, 'docs/commands.md'),
  );
  await expect(policyPage(policyJsonSchema())).toMatchFileSnapshot(join(PROJECT, 'docs/policy-reference.md'));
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
