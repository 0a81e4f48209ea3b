// The manual's pages, and the code in them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from '../support/sandbox.js';

const FENCED = /^( *)```(\w*)\n(.*?)^\1```$/gms;

export function markdownIn(folder) {
  return readdirSync(join(PROJECT, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `${folder}/${name}`);
}

export const PAGES = [
  'README.md',
  ...markdownIn('docs'),
  ...readdirSync(join(PROJECT, 'examples')).flatMap((name) => markdownIn(`examples/${name}`)),
];

export const read = (page) => readFileSync(join(PROJECT, page), 'utf8');

/** The fenced blocks of these languages, each with where it is. */
export function blocksIn(pages, ...languages) {
  return pages.flatMap((page) =>
    [...read(page).matchAll(FENCED)]
      .filter(([, , language]) => languages.includes(language))
      .map(({ 1: indent, 3: code, index, input }) => ({
        place: `${page}:${input.slice(0, index).split('\n').length}`,
        code: code.replace(new RegExp(`^${indent}`, 'gm'), ''),
      })),
  );
}

/** The code within sentences and tables. */
export function spansIn(pages) {
  return pages.flatMap((page) =>
    [
      ...read(page)
        .replace(FENCED, '')
        .matchAll(/`([^`]+)`/g),
    ].map(([, span]) => ({ place: page, code: span.replace(/\s+/g, ' ').replaceAll('\\|', '|') })),
  );
}
