// Writes the command table into docs/browser.md.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

const root = join(import.meta.dirname, '..');
const entryPoints = [join(root, 'packages/browser/src/table/help.ts')];
const [{ text }] = buildSync({ entryPoints, bundle: true, format: 'esm', write: false }).outputFiles;
const { browseCommandsMarkdown } = await import(`data:text/javascript,${encodeURIComponent(text)}`);

const page = join(root, 'docs/browser.md');
const table = /(?<=<!-- commands -->\n).*(?=<!-- \/commands -->)/s;
writeFileSync(
  page,
  readFileSync(page, 'utf8').replace(table, () => `\n${browseCommandsMarkdown()}\n\n`),
);
