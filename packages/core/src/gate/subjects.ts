import { deployBase, namedBase } from '../content/base.ts';
import { commitSubject, indexSubject, worktreeSubject } from '../content/subject.ts';
import type { Repo } from '../git/repo.ts';
import type { GateName, Policy } from '../policy/types.ts';
import { shellQuote } from '../text.ts';
import { baseFlag, type Context, flagsFor, openContext } from './context.ts';

/** What a person can say of the subject on the command line. The default is the working tree. */
export interface SubjectChoice {
  staged?: boolean;
  rev?: string;
  base?: string;
}

export function chosenContext(
  repo: Repo,
  policy: Policy,
  { staged, rev, base }: SubjectChoice,
): Promise<Context> {
  const subject = rev ? commitSubject(repo, rev) : staged ? indexSubject(repo) : worktreeSubject(repo);
  const flags = [
    rev ? `--rev ${shellQuote(rev)}` : flagsFor(subject),
    base ? `--base ${shellQuote(base)}` : '',
  ];
  return openContext({
    repo,
    policy,
    subject,
    base: base ? namedBase(repo, subject, base) : undefined,
    flags: flags.join(' ').trim(),
  });
}

/** A gate's own subject: the index for `commit`, the working tree for the agents' gates, else HEAD. */
export function gateContext(repo: Repo, policy: Policy, gate: GateName, base?: string): Promise<Context> {
  if (gate === 'commit') {
    // `git commit -a` and `git commit <path>` take the working files, and a refusal leaves those unstaged.
    const fromDisk = repo.indexFile.endsWith('.lock');
    if (fromDisk) return openContext({ repo, policy, subject: indexSubject(repo), flags: '' });
    return chosenContext(repo, policy, { staged: true, base });
  }
  if (gate === 'edit' || gate === 'stop') return chosenContext(repo, policy, { base });
  if (gate !== 'deploy' || base) return chosenContext(repo, policy, { rev: 'HEAD', base });
  const subject = commitSubject(repo, 'HEAD');
  const since = deployBase(repo, subject.tree);
  return openContext({ repo, policy, subject, base: since, flags: `--rev HEAD${baseFlag(since)}` });
}
