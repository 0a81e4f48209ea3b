import {
  buildStamp,
  digestOf,
  listFolder,
  packageFile,
  type Repo,
  readKeyed,
  readText,
  teamRules,
  writeKeyed,
} from '@gstack/core';
import type { Rule } from './rule-schema.ts';

/** The built-in rules, and the team's from the working tree or from a commit. */
export async function loadRules(repo?: Repo, commit?: string): Promise<Rule[]> {
  const files = { ...builtInRules(), ...(repo && teamRules(repo, commit)) };
  if (repo?.ci) return compile(files);
  // Loading the YAML parser and the schema would take longer than scanning a usual change.
  const key = digestOf({ files, built: buildStamp() });
  const name = repo?.cacheName('rules') ?? 'rules';
  const cached = readKeyed<Rule[]>(name, key);
  if (cached) return cached;
  const rules = await compile(files);
  writeKeyed(name, key, rules);
  return rules;
}

function builtInRules(): Record<string, string> {
  const folder = packageFile('rules');
  return Object.fromEntries(
    listFolder(folder)
      .filter((name) => name.endsWith('.yml'))
      .map((name) => [`rules/${name}`, readText(`${folder}/${name}`) ?? '']),
  );
}

async function compile(files: Record<string, string>): Promise<Rule[]> {
  const { compileRule } = await import('./rule-schema.ts');
  return Object.entries(files).map(([source, content]) => compileRule(source, content));
}
