// Importing a package's index.ts sets up every module that it can reach, whatever was asked of it. This plugin
// points each `import { name } from '@gstack/x'` at the file that defines the name, so a command loads only what it uses.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const IMPORT = /^import \{([^}]*)\} from '@gstack\/(\w+)';/gm;
const RE_EXPORT = /^export (?:\*|\{([^}]*)\}) from '(\.[^']+)';/gm;
const DECLARATION = /^export (?:async )?(?:function\*?|class|const) (\w+)/gm;

/** `a, b as c, type D` gives `[a, a]` and `[b, c]`. */
function namesIn(list) {
  const values = list
    .split(',')
    .map((each) => each.trim())
    .filter((each) => each && !each.startsWith('type '));
  return values.map((each) => each.split(' as ')).map(([name, alias = name]) => [name, alias]);
}

function exportsOf(index) {
  const found = new Map();
  for (const [, list, path] of readFileSync(index, 'utf8').matchAll(RE_EXPORT)) {
    const file = join(dirname(index), path);
    const declared = () =>
      [...readFileSync(file, 'utf8').matchAll(DECLARATION)].map(([, name]) => name).join();
    for (const [name, alias] of namesIn(list ?? declared())) found.set(alias, { file, name });
  }
  return found;
}

export function directImports(root) {
  const packages = new Map();
  const rewrite = (statement, list, name) => {
    if (!packages.has(name)) packages.set(name, exportsOf(join(root, 'packages', name, 'src/index.ts')));
    const imports = namesIn(list).map(([wanted, alias]) => {
      const source = packages.get(name).get(wanted) ?? { file: `@gstack/${name}`, name: wanted };
      return `import { ${source.name} as ${alias} } from ${JSON.stringify(source.file)};`;
    });
    // The same number of lines, so that errors point at the right one.
    return imports.join('') + statement.replace(/[^\n]/g, '');
  };
  return {
    name: 'direct-imports',
    setup(build) {
      build.onLoad({ filter: /packages.\w+.src.*\.ts$/ }, ({ path }) => ({
        contents: readFileSync(path, 'utf8').replace(IMPORT, rewrite),
        loader: 'ts',
      }));
    },
  };
}
