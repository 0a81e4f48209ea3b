import { changedFiles } from '../content/change.ts';
import { GATES } from '../policy/types.ts';
import { assess } from './assess.ts';
import type { Context } from './context.ts';
import { evidenceFor } from './evidence.ts';
import { fixFor } from './explain.ts';
import { chosenContext } from './subjects.ts';
import type { CheckVerdict, Verdict } from './verdict.ts';

export interface Status {
  branch: string | undefined;
  base: NonNullable<Verdict['base']>;
  stages: { name: string; checks: CheckVerdict[] }[];
  gates: Verdict[];
  /** The command to run now. Undefined when there is nothing to commit or push. */
  next: string | undefined;
}

/** Takes the working tree's context. Uncommitted work is judged as if all of it were committed now. */
export async function statusOf(working: Context): Promise<Status> {
  const { repo, policy, subject, base } = working;
  const [head] = subject.heads;
  const uncommitted = !head || changedFiles(repo, head, subject.tree, working.content).length > 0;
  const committed = uncommitted ? working : await chosenContext(repo, policy, { rev: 'HEAD' });
  const stages = policy.stages.map((name) => {
    const checks = policy.checks.filter(({ stage }) => stage === name);
    return { name, checks: checks.map((check) => ({ id: check.id, ...evidenceFor(working, check) })) };
  });
  const [commit, push] = [assess(working, 'commit'), assess(committed, 'push')];
  const others = GATES.slice(2).filter((gate) => gate === 'merge' || policy.gates[gate]);
  const gates = [commit, push, ...others.map((gate) => assess(committed, gate))];
  const afterCommit = push.note ? undefined : (fixFor(push) ?? 'git push');
  const next = uncommitted ? (fixFor(commit) ?? 'git add -A && git commit') : afterCommit;
  return { branch: subject.branch, base: { commit: base.commit, reason: base.reason }, stages, gates, next };
}
