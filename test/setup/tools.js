// Real hook managers and package managers, and the packed gstack. These need the npm registry.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { PROJECT } from '../support/sandbox.js';

const TOOLS = join(PROJECT, '.tools');
const VERSIONS = { lefthook: '2.3.3', pnpm: '10.34.11', yarn: '1.22.22', bun: '1.5.0' };
const NETWORK = /^(NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(https?|no)_proxy|npm_config_registry)$/i;

/** Lets a sandbox reach the registry, through a cache that the tests share. */
export function online(sandbox) {
  Object.assign(
    sandbox.env,
    Object.fromEntries(Object.entries(process.env).filter(([name]) => NETWORK.test(name))),
    {
      npm_config_prefer_offline: 'true',
      npm_config_update_notifier: 'false',
      npm_config_audit: 'false',
    },
  );
  // Only the downloads are shared: what npx installs stays in the sandbox.
  mkdirSync(join(TOOLS, 'npm-cache'), { recursive: true });
  sandbox.at('home/.npm').run(['ln', '-s', join(TOOLS, 'npm-cache'), '_cacache']);
  return sandbox;
}

/** Puts a tool on a sandbox's PATH. It is kept out of devDependencies: lefthook would install hooks here. */
export function withTool(sandbox, name) {
  const folder = join(TOOLS, `${name}-${VERSIONS[name]}`);
  if (!existsSync(folder)) {
    mkdirSync(TOOLS, { recursive: true });
    const draft = mkdtempSync(`${folder}-`);
    writeFileSync(join(draft, 'package.json'), JSON.stringify({ dependencies: { [name]: VERSIONS[name] } }));
    const scripts = name === 'bun' ? [] : ['--ignore-scripts'];
    execFileSync('npm', ['install', '--no-audit', '--prefix', draft, ...scripts], { cwd: draft });
    if (existsSync(folder)) rmSync(draft, { recursive: true });
    else renameSync(draft, folder);
  }
  sandbox.env.PATH = [join(folder, 'node_modules/.bin'), sandbox.env.PATH].join(delimiter);
  return sandbox;
}

/** For a program that comes from the system's packages. Without it the test fails, and is not skipped. */
export function withSystemTool(sandbox, program) {
  if (sandbox.sh(`command -v ${program}`).code === 0) return sandbox;
  throw new Error(
    `This test needs ${program} on PATH. \`npm test\` installs it where there is apt or Homebrew.`,
  );
}

/** A copy of this project's sources, as a clone would have them. */
export function copySources(folder) {
  const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: PROJECT,
  });
  const files = listed
    .toString()
    .split('\0')
    .filter((name) => name && existsSync(join(PROJECT, name)));
  for (const name of files) cpSync(join(PROJECT, name), folder.path(name));
  return folder;
}

/** Packs a copy, because `prepare` would rebuild dist/ under the other tests. `files` are changed first. */
export function pack(sandbox, name, files = {}) {
  const folder = copySources(sandbox.at(name)).write(files);
  folder.run(['ln', '-s', join(PROJECT, 'node_modules'), 'node_modules']);
  const { code, stdout, output } = folder.run(['npm', 'pack', '--silent']);
  if (code !== 0) throw new Error(output);
  return folder.path(stdout.trim().split('\n').at(-1));
}
