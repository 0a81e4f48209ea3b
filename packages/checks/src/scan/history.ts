import { type Context, type FileVersion, shortId, stateAt } from '@gstack/core';
import { scanForLeaks } from './scanner.ts';
import { SECRET } from './secrets.ts';
import { type Hit, readSources } from './source.ts';

/** Secrets that a commit added and a later one removed. Each is named once, at its first commit. */
export function historyHits(context: Context, versions: FileVersion[]): Hit[] {
  const first = new Map<string, Hit & { commit: string }>();
  for (const source of readSources(context.repo, versions, ({ to }) => to)) {
    for (const hit of scanForLeaks(source)) {
      const key = `${hit.rule} ${hit.severity} ${hit.identity || hit.file}`;
      if (!first.has(key)) first.set(key, { ...hit, commit: source.commit });
    }
  }
  const rebase = `git rebase -i ${context.base.commit ? shortId(context.base.commit) : '--root'}`;
  return [...first.values()]
    .filter((hit) => !isAtEitherEnd(context, hit))
    .map(({ commit, ...hit }) => ({
      ...hit,
      message: `In commit ${shortId(commit)}, though removed since. ${hit.message}`,
      fix: `Take it out of that commit with ${rebase}. If it has left this machine, revoke it.`,
    }));
}

/** What the base has is not this change's doing, and what the subject has is judged there. */
function isAtEitherEnd({ repo, base, subject }: Context, { rule, identity, file, line }: Hit): boolean {
  const ends = [base.tree, subject.tree];
  if (rule !== SECRET && !line) return ends.some((tree) => stateAt(repo, tree, file));
  // The first lines of two private keys can be equal.
  const lines = identity.split('\n');
  const input = lines[Math.floor(lines.length / 2)]?.trim() || identity;
  const grep = ['grep', '--quiet', '--text', '--fixed-strings', '--no-recurse-submodules', '-f', '-'];
  return repo.store().maybe([...grep, ...ends, '--'], { input }) !== undefined;
}
