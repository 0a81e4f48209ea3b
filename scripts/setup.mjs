// Makes a fresh clone ready: installs what is missing or out of date (dependencies, a browser), and builds.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { provide } from './system-packages.mjs';

const root = join(import.meta.dirname, '..');
const changedAt = (file) => statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  execSync('npm ci --ignore-scripts', { cwd: root, stdio: 'inherit' });
}
await import('./build.mjs');
await import('./browser.mjs');
// gstack joins their git hooks, and the tests use the real ones.
if (process.env.npm_lifecycle_event === 'test') provide('pre-commit', 'git-lfs');
