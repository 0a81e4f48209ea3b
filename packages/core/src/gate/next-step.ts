import { existsSync } from 'node:fs';
import { isTrunk } from '../content/trunks.ts';
import { diffTrees } from '../git/diff.ts';
import { findCommit } from '../git/objects.ts';
import { LEDGER_FOLDER, SPRINTS_FOLDER } from '../paths.ts';
import type { Check } from '../policy/types.ts';
import { documentId } from '../sprint/current.ts';
import { documentRoleOf } from '../sprint/documents.ts';
import { shellQuote } from '../text.ts';
import type { Context } from './context.ts';
import { commitRecordsCommand } from './evidence.ts';
import { fixFor } from './explain.ts';
import { blockers, type CheckVerdict, isSatisfied, type Verdict } from './verdict.ts';

export interface StageLines {
  name: string;
  checks: CheckVerdict[];
}

export interface NextStep {
  stage: string;
  command?: string;
  advice: string;
}

interface Position {
  working: Context;
  /** HEAD, when all the work is committed. */
  committed: Context;
  uncommitted: boolean;
  sprint: string | undefined;
  checks: Check[];
  stages: StageLines[];
  gates: Verdict[];
}

/** Where the work stands. Once there is code, only what a gate asks for is ever the next step. */
export function nextStep(position: Position): NextStep {
  const { working, committed, uncommitted, sprint } = position;
  const noCode = working.files.length === 0;
  // The edit gate does not hold a person, so one who has written code is past it.
  const held = noCode ? sprint !== undefined : working.actor === 'agent';
  const planning = held
    ? (clearing(position, 'edit') ?? (noCode ? planStep(position) : undefined))
    : undefined;
  if (planning) return planning;
  if (uncommitted) {
    const commit = {
      stage: 'review',
      command: 'git add -A && git commit',
      advice: 'The commit gate is open.',
    };
    return clearing(position, 'commit') ?? commit;
  }
  const outgoing = committed.files.length > 0 && !committed.base.settled;
  const leaving = outgoing
    ? (beforePush(position) ?? recordsStep(position) ?? shipStep(committed))
    : undefined;
  if (leaving) return leaving;
  if (!noCode) return { stage: 'ship', advice: 'The work is ready, and there is no remote to push to.' };
  if (sprint)
    return {
      stage: 'build',
      command: working.repo.command('run'),
      advice: 'Build what was planned, then run the checks.',
    };
  const plans = { stage: 'plan', command: working.repo.command('next'), advice: 'This project has plans.' };
  return (
    clearing(position, 'edit') ??
    (existsSync(working.repo.path('.planning/ROADMAP.md')) ? plans : undefined) ??
    roleStep(working, 'think', 'office-hours', 'Nothing has changed yet. To start with the idea, use')
  );
}

/** The earliest stage that keeps a gate closed. */
function clearing({ gates, stages, checks }: Position, gate: string): NextStep | undefined {
  const verdict = gates.find((each) => each.gate === gate);
  const blocking = verdict ? blockers(verdict) : [];
  if (blocking.length === 0) return undefined;
  const blocks = ({ id }: CheckVerdict) => blocking.some((line) => line.id === id);
  const stage = stages.find((each) => each.checks.some(blocks));
  const skills = checks.flatMap((check) =>
    check.kind === 'role' && blocking.some(({ id, fix }) => id === check.id && fix?.includes(' brief '))
      ? [check.role]
      : [],
  );
  return {
    stage: stage?.name ?? 'test',
    command: fixFor({ checks: blocking }),
    advice: `The ${gate} gate is closed.${skills[0] ? ` Use the ${skills[0]} skill.` : ''}`,
  };
}

/** A scan that has passed on this content still has the commits to read, which the pre-push hook does by itself. */
function beforePush(position: Position): NextStep | undefined {
  const { gates, stages, checks } = position;
  const isLeftToHook = ({ id, state }: CheckVerdict) =>
    (state === 'missing' || state === 'stale') &&
    checks.some((check) => check.id === id && check.kind === 'scan') &&
    stages.some((stage) => stage.checks.some((line) => line.id === id && isSatisfied(line)));
  const rest = gates.map((gate) => ({ ...gate, checks: gate.checks.filter((line) => !isLeftToHook(line)) }));
  return clearing({ ...position, gates: rest }, 'push');
}

/** Before any code: a document that has gone out of date, or a design that no engineer has looked at. */
function planStep({ working, sprint, stages, checks }: Position): NextStep | undefined {
  if (!sprint) return undefined;
  const written = checks.filter((check) => {
    const role = documentRoleOf(working.policy, check);
    return role && documentId(working, sprint, role.writes);
  });
  for (const stage of stages) {
    const line = stage.checks.find((each) => !isSatisfied(each) && written.some(({ id }) => id === each.id));
    if (line)
      return { stage: stage.name, command: line.fix, advice: `${line.id} is ${line.state}: ${line.reason}` };
  }
  const unplanned = documentId(working, sprint, 'design') && !documentId(working, sprint, 'architecture');
  return unplanned
    ? roleStep(working, 'plan', 'plan-eng-review', 'The design is written. Use autoplan, or')
    : undefined;
}

function roleStep({ repo }: Context, stage: string, role: string, lead: string): NextStep {
  return { stage, command: repo.command(`brief ${role}`), advice: `${lead} the ${role} skill.` };
}

/** No gate needs these, so a push would leave them behind without a word. */
function recordsStep({ working, committed }: Position): NextStep | undefined {
  const paths = diffTrees(working.repo, committed.subject.tree, working.subject.tree).map(({ path }) => path);
  const folders = [LEDGER_FOLDER, SPRINTS_FOLDER].filter((folder) =>
    paths.some((path) => path.startsWith(`${folder}/`)),
  );
  const advice = 'Records or sprint documents are not committed yet.';
  return folders.length > 0
    ? { stage: 'ship', command: commitRecordsCommand(working, folders), advice }
    : undefined;
}

function shipStep({ repo, policy, subject: { branch, tree } }: Context): NextStep | undefined {
  const remotes = repo.git.lines(['remote']);
  const remote =
    remotes.find((name) => name === (repo.config(`branch.${branch}.remote`) ?? 'origin')) ?? remotes[0];
  if (!remote) return undefined;
  if (!branch) return { stage: 'ship', command: 'git switch -c my-work', advice: 'The work needs a branch.' };
  if (isTrunk(policy, branch) || findCommit(repo, `refs/remotes/${remote}/${branch}`) !== tree)
    return {
      stage: 'ship',
      command: `git push -u ${shellQuote(remote)} HEAD`,
      advice: 'The work is ready to push.',
    };
  return {
    stage: 'ship',
    command: repo.command('ship'),
    advice: 'It is pushed. Use the ship skill for the pull request; once it has landed, retro.',
  };
}
