import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BROWSE_COMMANDS, browseCommandsMarkdown, browseHelp, parseStep } from '@gstack/browser';
import { expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { PROJECT } from '../support/sandbox.js';

test("every command's help has an example that parses", () => {
  for (const [name, { example }] of Object.entries(BROWSE_COMMANDS)) {
    expect(browseHelp(name)).toContain(`gstack browse ${example}`);
    const words = example.replace(/ <.*/, '').match(/"[^"]*"|\S+/g);
    expect(parseStep(words).name).toBe(name);
  }
});

test('the docs page has the current table', () => {
  const page = readFileSync(join(PROJECT, 'docs/browser.md'), 'utf8');
  // The formatter pads the columns.
  const unpadded = page.replace(/ +/g, ' ').replace(/-{3,}/g, '---');
  expect(unpadded, 'Run: node scripts/browse-docs.mjs && npm run format').toContain(browseCommandsMarkdown());
});

test('help and mistakes start no browser', () => {
  const folder = machine().at('empty');
  expect(folder.gstack('--help').stdout).toContain('browse');
  expect(folder.gstack('browse', '--help')).toMatchObject({ code: 0, stdout: `${browseHelp()}\n` });
  expect(folder.gstack('help', 'browse').stdout).toBe(`${browseHelp()}\n`);
  const mistakes = [
    [['clik', '@e1'], 'Did you mean "click"?'],
    [['fill', '@e1', 'two', 'words'], 'Put quotes'],
    [['snapshot', '--interactiv'], 'Did you mean "--interactive"?'],
    [['snapshot', '-d', 'deep'], 'whole number'],
    [['is', 'visble', '@e1'], 'Did you mean "visible"?'],
    [['url', '--timeout', 'soon'], 'such as 30s'],
    [['url', '--session', '../up'], 'letters, digits'],
  ];
  for (const [words, hint] of mistakes) {
    expect(folder.gstack('browse', ...words)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(hint),
    });
  }
  expect(folder.gstack('browse', 'clik', '--json').json().error.code).toBe('usage');
  expect(folder.has('.gstack')).toBe(false);
});

test('text may start with a dash', () => {
  expect(parseStep(['fill', '@e1', '-5']).args).toEqual(['@e1', '-5']);
  expect(parseStep(['fill', '@e1', '--', '--json']).args).toEqual(['@e1', '--json']);
});
