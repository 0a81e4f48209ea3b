// Runs a workflow under act, on this machine. GitHub's own actions are replaced by the stand-ins in fixtures/.
import { cpSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from '../../support/sandbox.js';
import { ACT, ACTIONLINT } from './install.js';
import { commandsIn } from './runner.js';

export const WORKFLOW = '.github/workflows/gstack.yml';
export const SHA = 'a'.repeat(40);
/** A pin on GitHub. Under act it stands for this build. */
export const HOSTED = `github:acme/gstack#${SHA}`;

const STAND_INS = join(import.meta.dirname, '../fixtures/actions');

/** What npm needs to reach the registry from a sandbox. */
export const NPM = {
  npm_config_cache: join(PROJECT, '.tools/npm-cache'),
  npm_config_prefer_offline: 'true',
  npm_config_update_notifier: 'false',
  npm_config_audit: 'false',
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^(NODE_EXTRA_CA_CERTS|npm_config_registry)$/.test(name)),
  ),
};

export function lint(folder, ...files) {
  const { code, output } = folder.run([ACTIONLINT, '-no-color', ...files]);
  return { code, output };
}

/** The action as it is once built. */
function builtAction(hub) {
  const action = hub.folder('action');
  for (const name of ['action.yml', 'package.json', 'LICENSE', 'dist', 'roles', 'rules'])
    cpSync(join(PROJECT, name), action.path(name), { recursive: true });
  symlinkSync(join(PROJECT, 'node_modules'), action.path('node_modules'));
  return action.dir;
}

/** Runs the workflow that the event's commit holds. */
export async function act(
  hub,
  event,
  { token = 'write-token', secrets = {}, action = builtAction(hub) } = {},
) {
  const checkout = hub.checkout(event);
  const scratch = hub.folder('act').write({ 'event.json': event.payload });
  const artifacts = scratch.at('artifacts');
  const named = new Set(
    [...checkout.read(WORKFLOW).matchAll(/uses: (\w[\w/-]+@\w+)/g)].map(([, name]) => name),
  );
  const standIn = (name) => (name.startsWith('actions/') ? join(STAND_INS, /\/(.+)@/.exec(name)[1]) : action);
  const env = {
    ...NPM,
    GITHUB_API_URL: hub.github.url,
    GITHUB_REPOSITORY: hub.github.repository,
    STAND_IN_ORIGIN: hub.origin.dir,
    STAND_IN_SHA: event.sha,
    STAND_IN_ARTIFACTS: artifacts.dir,
  };
  const each = (flag, entries) => entries.flatMap(([name, value]) => [flag, `${name}=${value}`]);
  const args = [
    ...[event.name, '--eventpath', scratch.path('event.json'), '--workflows', WORKFLOW, '--json'],
    ...['--platform', 'ubuntu-latest=-self-hosted', '--container-daemon-socket', '-', '--no-skip-checkout'],
    ...['--action-offline-mode', '--no-cache-server', '--artifact-server-addr', '127.0.0.1'],
    ...each(
      '--local-repository',
      [...named].map((name) => [name, standIn(name)]),
    ),
    ...each('--env', Object.entries(env)),
    ...each('--secret', Object.entries({ GITHUB_TOKEN: token, ...secrets })),
  ];
  const home = scratch.at('home').dir;
  const { code, output } = await checkout.start([ACT, ...args], {
    env: { HOME: home, ACT_DISABLE_VERSION_CHECK: '1', DOCKER_HOST: `unix://${scratch.path('no-docker')}` },
  });

  const entries = output.split('\n').map((line) => (line.startsWith('{') ? JSON.parse(line) : { msg: line }));
  const last = entries.filter(({ jobID }) => jobID === 'gstack');
  const report = 'gstack-report/verdict.json';
  const verdict = artifacts.has(report) ? JSON.parse(artifacts.read(report)) : { checks: [] };
  return {
    code,
    log: entries.map(({ job = 'act', msg }) => `[${job}] ${msg.trimEnd()}`).join('\n'),
    /** How each job ended, as `name: result`. */
    jobs: entries.flatMap(({ jobID, jobResult }) => (jobResult ? [`${jobID}: ${jobResult}`] : [])).sort(),
    annotations: commandsIn(last.map(({ raw = '' }) => raw).join('\n')).filter(
      ({ name }) => name === 'error',
    ),
    states: Object.fromEntries(verdict.checks.map(({ id, state }) => [id, state])),
    verdict,
    artifacts,
    artifactNames: readdirSync(artifacts.dir),
  };
}
