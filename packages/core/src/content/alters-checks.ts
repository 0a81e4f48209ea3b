import { posix } from 'node:path';
import { digestOf, isObject } from '../digest.ts';
import type { FileChange } from '../git/diff.ts';
import { textOfState } from '../git/objects.ts';
import type { Repo } from '../git/repo.ts';
import { GSTACK_FOLDER, POLICY_FILE } from '../paths.ts';
import type { Policy } from '../policy/types.ts';
import type { Content } from './content.ts';

const TOOLS =
  'eslint|prettier|biome|oxlint|stylelint|lint-?staged|jest|vitest|vite|playwright|cypress|mocha|ava|nyc|c8|babel|swc|karma|xo';
const TOOL_CONFIG = new RegExp(
  [
    `\\.?(${TOOLS})(rc|ignore|\\.config|\\.conf|\\.workspace|\\.setup)(\\..+)?`,
    '(biome|turbo|nx|lerna|deno|pyrightconfig|[tj]sconfig(\\..+)?)\\.jsonc?',
    '\\.(npmrc|yarnrc(\\.yml)?|pnpmfile\\.cjs|flake8|pylintrc|coveragerc|golangci\\..+)',
    '\\.?(ruff|clippy|rustfmt|bunfig)\\.toml|\\.?(mypy|pytest|tox)\\.ini|setup\\.cfg|conftest\\.py|noxfile\\.py',
    '(GNU)?[Mm]akefile|[Jj]ustfile|Taskfile\\.ya?ml',
  ]
    .map((name) => `^(?:${name})$`)
    .join('|'),
);
const MANIFEST_SETTINGS = new RegExp(`^((${TOOLS})(Config|Ignore)?|workspaces|wireit|config)$`);
const PYTHON_SETTINGS = /^\[+tool\.(ruff|mypy|pytest|coverage|pyright|pylint|black|isort|tox)\b/;
// Package managers run these on their own, before any check.
const INSTALL_SCRIPTS = ['install', 'prepare'];

type Scripts = Record<string, unknown>;

/** Whether the change could make a check pass by changing the check rather than the code. */
export function altersChecks(repo: Repo, policy: Policy, content: Content, files: FileChange[]): boolean {
  if (files.some(({ path }) => isConfiguration(path))) return true;
  const commands = policy.checks.flatMap((check) => {
    if (check.kind === 'script') return [check.script];
    if (check.kind === 'qa' || check.kind === 'benchmark')
      return [policy.app?.build ?? '', policy.app?.start ?? ''];
    return check.kind === 'run' ? [check.run] : [];
  });
  const rootScripts = scriptsOf(manifestFrom(content.topFile('package.json')));
  const words = wordsReached([...commands, ...INSTALL_SCRIPTS], rootScripts);

  return files.some((file) => {
    const name = posix.basename(file.path);
    if (name !== 'package.json' && name !== 'pyproject.toml') return words.has(file.path);
    const [before, after] = [file.from, file.to].map((state) => {
      const text = textOfState(repo, state);
      return digestOf(name === 'package.json' ? manifestSettings(text, words) : pythonSettings(text));
    });
    return before !== after;
  });
}

function isConfiguration(path: string): boolean {
  const own = path === POLICY_FILE || (path.startsWith(`${GSTACK_FOLDER}/`) && !path.endsWith('.tgz'));
  return own || TOOL_CONFIG.test(posix.basename(path));
}

/** Every word of the commands, and of the package scripts that those words name, however deep. */
function wordsReached(commands: Iterable<string>, scripts: Scripts): Set<string> {
  const words = new Set<string>();
  const read = (command: unknown) => {
    for (const word of String(command ?? '').match(/[^\s"'`;&|()<>=]+/g) ?? []) {
      words.add(word.replace(/^(\.\/|npm:)/, ''));
    }
  };
  for (const command of commands) read(command);
  // A set's iterator also visits what is added on the way.
  for (const word of words) {
    for (const name of scriptsNamed(word, scripts)) read(scripts[name]);
  }
  return words;
}

// `lint:*` is how npm-run-all and concurrently name a family of scripts.
function scriptsNamed(word: string, scripts: Scripts): string[] {
  const family = /^(.+?)\*+$/.exec(word)?.[1];
  const names = word === 't' ? ['test'] : [word];
  const exact = names.flatMap((name) => [name, `pre${name}`, `post${name}`]);
  return Object.keys(scripts).filter((name) => (family ? name.startsWith(family) : exact.includes(name)));
}

function manifestSettings(text: string | undefined, rootWords: Set<string>): unknown {
  const manifest = manifestFrom(text);
  const scripts = scriptsOf(manifest);
  const used = [...wordsReached(rootWords, scripts)].flatMap((word) => scriptsNamed(word, scripts));
  return {
    scripts: Object.fromEntries(used.map((name) => [name, scripts[name]])),
    tools: Object.fromEntries(Object.entries(manifest).filter(([key]) => MANIFEST_SETTINGS.test(key))),
  };
}

function pythonSettings(text = ''): string[] {
  return text.split(/^(?=\[)/m).filter((table) => PYTHON_SETTINGS.test(table));
}

function manifestFrom(text = '{}'): Record<string, unknown> {
  try {
    const manifest: unknown = JSON.parse(text);
    return isObject(manifest) ? manifest : {};
  } catch {
    // No tool can read it either, so it holds no scripts or settings.
    return {};
  }
}

function scriptsOf(manifest: Record<string, unknown>): Scripts {
  return isObject(manifest.scripts) ? manifest.scripts : {};
}
