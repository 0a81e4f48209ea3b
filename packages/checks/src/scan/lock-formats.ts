export interface Lock {
  manifest: string;
  lock: string;
  mend: string;
  /** The lockfile may lie in a folder above the manifest. */
  workspaces?: true;
  /** The dependencies on which the two disagree. `folder` leads from the lockfile to the manifest. */
  strays(manifest: string, lock: string, folder: string): Promise<string[]>;
}

type Ranges = Record<string, string>;
type Groups<T> = Partial<Record<(typeof GROUPS)[number], Record<string, T>>>;

const GROUPS = ['dependencies', 'devDependencies', 'optionalDependencies'] as const;

function dependenciesOf<T = string>(groups: Groups<T>): Record<string, T> {
  return Object.assign({}, ...GROUPS.map((group) => groups[group]));
}

function differing(wanted: Ranges, locked: Ranges): string[] {
  return Object.keys({ ...wanted, ...locked }).filter((name) => wanted[name] !== locked[name]);
}

const npm: Lock['strays'] = async (manifest, lock, folder) => {
  const wanted = dependenciesOf(JSON.parse(manifest));
  const { packages = {}, dependencies = {} } = JSON.parse(lock);
  if (packages[folder]) return differing(wanted, dependenciesOf(packages[folder]));
  // The first version of the format keeps no ranges. A folder that the lockfile does not list is no workspace.
  return folder
    ? []
    : Object.keys(wanted).filter((name) => !dependencies[name] && !packages[`node_modules/${name}`]);
};

const pnpm: Lock['strays'] = async (manifest, lock, folder) => {
  const { parseAllDocuments } = await import('yaml');
  // The packages come last, and are nearly all of the file.
  const head = (lock.split(/^---$/m).at(-1) ?? '').replace(/^packages:.*/ms, '');
  const { importers, overrides = {}, ...single } = parseAllDocuments(head)[0]?.toJS() ?? {};
  const importer = (importers ?? { '.': single })[folder || '.'];
  if (!importer) return [];
  const written = JSON.parse(manifest);
  const entries = Object.entries(dependenciesOf<{ specifier?: string }>(importer));
  const locked =
    importer.specifiers ?? Object.fromEntries(entries.map(([name, each]) => [name, String(each.specifier)]));
  const isOverridden = (name: string) => Object.keys(overrides).some((key) => key.includes(name));
  return differing(dependenciesOf(written), locked).filter(
    (name) => !written.peerDependencies?.[name] && !isOverridden(name),
  );
};

const yarn: Lock['strays'] = async (manifest, lock) => {
  const { resolutions = {}, workspaces, ...written } = JSON.parse(manifest);
  const keys = lock.match(/^[^\s#].*(?=:\r?$)/gm) ?? [];
  const locked = new Set(keys.flatMap((key) => key.replace(/"|(?<=@)npm:(?!@?[\w./-]+@)/g, '').split(', ')));
  const isLocal = (range: string) => /^[a-z]+:/.test(range) || (workspaces && range === '*');
  return Object.entries(dependenciesOf(written))
    .filter(([name, range]) => !locked.has(`${name}@${range}`) && !isLocal(range) && !resolutions[name])
    .map(([name]) => name);
};

const go: Lock['strays'] = async (manifest, lock) => {
  const required = manifest.replace(/^(exclude|retract)\s*(\([^)]*\)|.*)/gm, '');
  const replaced = new Set(manifest.match(/(?<!\S)\S+(?=(?: v\S+)? =>)/g));
  return [...required.matchAll(/^(?:require)?[ \t]+(\S+) (v\d\S*)/gm)]
    .filter(([, name = '', version]) => !replaced.has(name) && !lock.includes(`${name} ${version}`))
    .map(([, name = '']) => name);
};

const cargo: Lock['strays'] = async (manifest, lock) => {
  const tables = manifest.split(/^\[/m).filter((table) => /^(dev-|build-)?dependencies\]/.test(table));
  return tables
    .flatMap((table) => [...table.matchAll(/^([\w-]+)\s*=(?!.*\b(?:package|workspace)\s*=)/gm)])
    .map(([, name = '']) => name)
    .filter((name) => !lock.includes(`name = "${name}"`));
};

export const LOCKS: Lock[] = [
  { manifest: 'package.json', lock: 'package-lock.json', mend: 'npm install', workspaces: true, strays: npm },
  { manifest: 'package.json', lock: 'pnpm-lock.yaml', mend: 'pnpm install', workspaces: true, strays: pnpm },
  { manifest: 'package.json', lock: 'yarn.lock', mend: 'yarn install', strays: yarn },
  { manifest: 'go.mod', lock: 'go.sum', mend: 'go mod tidy', strays: go },
  { manifest: 'Cargo.toml', lock: 'Cargo.lock', mend: 'cargo check', strays: cargo },
];
