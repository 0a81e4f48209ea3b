import { isContent } from '../content/change.ts';
import { subjectAt } from '../content/subject.ts';
import { diffTrees, type FileChange } from '../git/diff.ts';
import { LEDGER_FOLDER } from '../paths.ts';
import { undeclaredCheck } from '../policy/checks.ts';
import { type Check, GATES, type GateName } from '../policy/types.ts';
import { currentSprint, documentId } from '../sprint/current.ts';
import { assess } from './assess.ts';
import type { Context } from './context.ts';
import { evidenceFor } from './evidence.ts';
import { nextStep, type StageLines } from './next-step.ts';
import { chosenContext } from './subjects.ts';
import { isSatisfied, type Verdict } from './verdict.ts';

const SPRINT_STAGES = ['think', 'plan', 'build', 'review', 'test', 'ship', 'reflect'];

export interface Stage extends StageLines {
  /** `skipped`: the work has moved past it, and it has nothing to show. */
  state: 'done' | 'current' | 'pending' | 'skipped';
}

export interface Status {
  branch: string | undefined;
  base: NonNullable<Verdict['base']>;
  sprint: string | undefined;
  /** The name of the current stage. */
  stage: string;
  stages: Stage[];
  gates: Verdict[];
  /** The command to run now, if there is one. */
  next: string | undefined;
  /** The same in a sentence. */
  advice: string;
}

/** Takes the working tree's context. Uncommitted work is judged as if all of it were committed now. */
export async function statusOf(working: Context): Promise<Status> {
  const { policy, subject, base } = working;
  const atHead = await headContext(working);
  const committed = atHead ?? working;
  const onWorkingTree = (gate: GateName) => gate === 'commit' || gate === 'edit' || gate === 'stop';
  const gates = GATES.filter((gate, at) => at < 3 || policy.gates[gate]).map((gate) =>
    assess(onWorkingTree(gate) ? working : committed, gate),
  );

  const sprint = currentSprint(working)?.name;
  const checks = [...policy.checks, ...(sprint ? undeclaredDocuments(working, sprint) : [])];
  const lines = stageNames(policy.stages).map((name) => ({
    name,
    checks: checks
      .filter(({ stage }) => stage === name)
      .map((check) => ({ id: check.id, ...evidenceFor(working, check) })),
  }));
  const step = nextStep({ working, committed, uncommitted: !atHead, sprint, checks, stages: lines, gates });
  const reached = lines.findIndex(({ name }) => name === step.stage);
  const stateOf = ({ name, checks: own }: StageLines, at: number): Stage['state'] => {
    if (at >= reached) return at === reached ? 'current' : 'pending';
    if (own.length > 0)
      return own.every(isSatisfied) ? 'done' : own.some(isSatisfied) ? 'pending' : 'skipped';
    return name === 'build' ? 'done' : 'skipped';
  };
  return {
    branch: subject.branch,
    base: { commit: base.commit, reason: base.reason },
    sprint,
    stage: step.stage,
    stages: lines.map((line, at) => ({ ...line, state: stateOf(line, at) })),
    gates,
    next: step.command,
    advice: step.advice,
  };
}

/** The context of HEAD, unless the working tree has other content. */
async function headContext(working: Context): Promise<Context | undefined> {
  const { repo, policy, subject, base, content, files } = working;
  const [head] = subject.heads;
  if (!head || (head === base.commit && files.length > 0)) return undefined;
  const differing = diffTrees(repo, head, subject.tree);
  if (differing.length === 0 && head !== base.commit && subject.heads.length === 1)
    return { ...working, subject: subjectAt(head, subject.branch), flags: '--rev HEAD' };
  const strays = new Set(content.strays().map(({ path }) => path));
  const isRecord = ({ path }: FileChange) => path.startsWith(`${LEDGER_FOLDER}/`) && !strays.has(path);
  if (differing.some((file) => isContent(file) && !isRecord(file))) return undefined;
  return chosenContext(repo, policy, { rev: 'HEAD' });
}

/** The seven, with each of a team's own stages after the one that it follows in the policy. */
function stageNames(declared: string[]): string[] {
  const names = [...SPRINT_STAGES];
  for (const [at, name] of declared.entries()) {
    if (names.includes(name)) continue;
    const following = declared.slice(at).find((each) => SPRINT_STAGES.includes(each)) ?? 'review';
    const before = declared[at - 1];
    names.splice(before ? names.indexOf(before) + 1 : names.indexOf(following), 0, name);
  }
  return names;
}

/** The sprint's documents that no check asks for. They too go stale. */
function undeclaredDocuments(context: Context, sprint: string): Check[] {
  const { roles, checks } = context.policy;
  return roles
    .filter(({ name, writes }) => {
      const declared = checks.some((check) => check.kind === 'role' && check.role === name);
      return !declared && writes && documentId(context, sprint, writes);
    })
    .map(undeclaredCheck);
}
