// What git, and npm's deploy script, call.
import { isatty } from 'node:tty';
import {
  assess,
  type Context,
  checksToRun,
  currentActor,
  exitCodeOf,
  explainVerdict,
  type GateName,
  GstackError,
  gateContext,
  isDeletion,
  LIMITS,
  loadPolicy,
  markDeployed,
  markWithPlan,
  openContext,
  openRepo,
  parsePushedRefs,
  pushedSubject,
  type Repo,
  readLimited,
  refsToJudge,
  resolveCommit,
  suggest,
  untrustedInCi,
  type Verdict,
} from '@gstack/core';
import { note } from '../output/terminal.ts';
import { paint } from '../output/verdict.ts';

const HOOKS: Record<string, (repo: Repo, args: string[]) => Promise<number>> = {
  'pre-commit': (repo) => holdGate(repo, 'commit'),
  'prepare-commit-msg': prepareCommitMsg,
  'pre-push': prePush,
  predeploy: (repo) => holdGate(repo, 'deploy'),
  async postdeploy(repo) {
    markDeployed(repo, resolveCommit(repo, 'HEAD'));
    return 0;
  },
};

export function run([name = '', ...args]: string[]): Promise<number> {
  const hook = Object.hasOwn(HOOKS, name) && HOOKS[name];
  if (!hook)
    throw new GstackError('usage', `There is no hook called "${name}".`, {
      fix: suggest(name, Object.keys(HOOKS)),
    });
  return hook(openRepo(process.cwd(), { still: true }), args);
}

async function holdGate(repo: Repo, gate: GateName): Promise<number> {
  return exitCodeOf(await settle(await gateContext(repo, await loadPolicy(repo), gate), gate));
}

/** After pre-commit has run or been skipped. For an agent it asks the gate again, and is silent when that is open. */
async function prepareCommitMsg(repo: Repo, [messageFile]: string[]): Promise<number> {
  if (messageFile) markWithPlan(repo, messageFile);
  if (currentActor() !== 'agent') return 0;
  const verdict = assess(await gateContext(repo, await loadPolicy(repo), 'commit'), 'commit');
  if (!verdict.open)
    note(`${explainVerdict(verdict, paint)}\nAn agent cannot skip this gate with --no-verify.`);
  return verdict.open ? 0 : 1;
}

async function prePush(repo: Repo, [remote = '']: string[]): Promise<number> {
  // Run by hand, there are no refs to read, and waiting for them would hang.
  if (isatty(0)) return holdGate(repo, 'push');
  const refs = parsePushedRefs(readLimited('-', LIMITS.hookPayloadBytes, 'The list of refs').toString());
  if (refs.every(isDeletion)) return 0;
  const policy = await loadPolicy(repo);
  let worst = 0;
  for (const ref of refsToJudge(repo, policy, refs)) {
    const options = pushedSubject(repo, policy, remote, ref);
    if (!options || options.base?.settled) continue;
    const context = await openContext(options);
    const verdict = await settle(context, 'push', ref.remoteRef.replace(/^refs\/(heads|tags)\//, ''));
    if (verdict.open) warnOfStrangers(repo, untrustedInCi(context, verdict));
    worst = Math.max(worst, exitCodeOf(verdict));
  }
  return worst;
}

function warnOfStrangers(repo: Repo, checks: string[]): void {
  if (checks.length === 0) return;
  const warning = `CI will not trust the records of ${checks.join(', ')}: the trunk does not list their key.`;
  note(paint('warn', `gstack: ${warning}`));
  note(`  A teammate's approval stands in for them. To list this machine's key: ${repo.command('key add')}`);
}

/** Runs what is missing, decides and explains. With fresh records the runner is not even loaded. */
async function settle(context: Context, gate: GateName, about?: string): Promise<Verdict> {
  let verdict = assess(context, gate);
  const dirty = verdict.checks.some(({ id }) => id === 'clean-tree');
  if (!dirty && checksToRun(context, verdict).length > 0) {
    const { runMissing } = await import('./run-missing.ts');
    verdict = await runMissing(context, gate);
  }
  note(explainVerdict(verdict, paint, about));
  return verdict;
}
