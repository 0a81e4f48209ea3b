import { existsSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { LAUNCHER_FILE } from '../paths.ts';
import { shellQuote } from '../text.ts';
import { packageFile } from './places.ts';

/** How to start gstack from `shellFolder`. Never npx: the registry's `gstack` is someone else's. */
export function gstackProgram(root: string, shellFolder: string): string {
  const launcher = join(root, LAUNCHER_FILE);
  if (existsSync(launcher)) return shellQuote(relative(shellFolder, launcher).replaceAll(sep, '/'));
  return `node ${shellQuote(packageFile('dist/gstack.cjs'))}`;
}
