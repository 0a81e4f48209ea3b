import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { project } from '../support/project.js';
import { PROJECT } from '../support/sandbox.js';

const SHOP = join(PROJECT, 'examples/shop');

/** examples/shop as `{ path: text }`. */
export function shopFiles() {
  const paths = readdirSync(SHOP, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(SHOP, join(entry.parentPath, entry.name)))
    .filter((path) => !/^(node_modules|dist)\//.test(path));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(SHOP, path), 'utf8')]));
}

/** The shop under its gates, on the branch `work`. It builds with this project's own Vite. */
export function shop(sandbox) {
  const { 'gstack.yml': policy, ...files } = shopFiles();
  const repo = project(sandbox, policy, files);
  repo.at('node_modules/.bin');
  symlinkSync(join(PROJECT, 'node_modules/vite/bin/vite.js'), repo.path('node_modules/.bin/vite'));
  return repo;
}
