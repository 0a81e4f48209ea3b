// A repository that the real `init` has set up, with the built gstack linked in as its pinned copy.
import { symlinkSync } from 'node:fs';
import { Project, policyText } from '../support/project.js';
import { PROJECT } from '../support/sandbox.js';

export function installed(sandbox, policy, { files = {}, hosts = 'claude' } = {}) {
  const manifest = { scripts: { test: 'vitest run' }, devDependencies: { gstack: `file:${PROJECT}` } };
  const repo = new Project(sandbox.path('repo'), { ...sandbox.env, RUNS: sandbox.at('runs').dir });
  repo.git('init', '-q');
  repo.write({
    'gstack.yml': policyText(policy),
    'package.json': manifest,
    '.gitignore': 'node_modules\n',
    ...files,
  });
  symlinkSync(PROJECT, repo.at('node_modules').path('gstack'));
  const { code, output } = repo.gstack('init', '--yes', '--no-install', '--host', hosts);
  if (code !== 0) throw new Error(output);
  repo.commit({}, 'Adopt gstack');
  repo.git('init', '-q', '--bare', '../origin.git');
  repo.git('remote', 'add', 'origin', '../origin.git');
  repo.git('push', '-q', '--no-verify', '-u', 'origin', 'main');
  repo.git('switch', '-q', '-c', 'work');
  return repo;
}
