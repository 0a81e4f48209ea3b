// Installs the makers' own packages under .tools/, once. vitest runs this before the tests of real clients.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from '../../support/sandbox.js';

const PACKAGES = ['@anthropic-ai/claude-code@2.1.358', '@openai/codex@0.177.4', '@google/gemini-cli@0.72.0'];
const FOLDER = join(PROJECT, '.tools/clients');

export const CLIENTS_BIN = join(FOLDER, 'node_modules/.bin');

export function setup() {
  const stamp = join(FOLDER, 'installed.txt');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === PACKAGES.join('\n')) return;
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, 'package.json'), '{"private":true}\n');
  const options = { cwd: FOLDER, stdio: 'inherit' };
  execFileSync('npm', ['install', '--ignore-scripts', '--save-exact', ...PACKAGES], options);
  // The one install script that is needed: it puts this platform's binary in place.
  execFileSync(process.execPath, ['node_modules/@anthropic-ai/claude-code/install.cjs'], options);
  writeFileSync(stamp, PACKAGES.join('\n'));
}
