import { runChecks, runGate, select } from '@gstack/checks';
import {
  assess,
  blockers,
  type Check,
  type CheckVerdict,
  type Context,
  evidenceFor,
  exitCodeOf,
  explainChecks,
  fixFor,
  type GateName,
  isMechanical,
  type SubjectChoice,
} from '@gstack/core';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { showProgress } from '../output/progress.ts';
import { cyan } from '../output/style.ts';
import { report } from '../output/terminal.ts';
import { paint } from '../output/verdict.ts';
import { openSubject, withSubjectOptions } from '../project.ts';

interface Options extends SubjectChoice {
  force?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  describe(
    command,
    'Run the checks that have no fresh record.',
    'gstack run',
    'gstack run lint unit --staged',
    'gstack run gate:push',
  )
    .argument(
      '[names...]',
      'checks, stages or gates; stage:NAME and gate:NAME say which. Default: all that gstack can run by itself',
    )
    .option('--force', 'run them even if they have passed on this content');
  withSubjectOptions(command).action(run);
}

async function run(names: string[], options: Options): Promise<void> {
  let context = await openSubject(options);
  const { policy } = context;
  const { checks, gates } =
    names.length > 0 ? select(policy, names) : { checks: policy.checks.filter(isMechanical), gates: [] };
  const progress = showProgress();
  const forced = options.force ? gates.flatMap((gate) => requiredAt(context, gate)) : [];
  context = await runChecks(context, [...new Set([...checks, ...forced])], {
    ...progress,
    force: options.force,
  });

  const lines = new Map<string, CheckVerdict>();
  for (const gate of gates) {
    const ran = await runGate(context, gate, progress);
    context = ran.context;
    for (const line of ran.verdict.checks)
      if (line.state !== 'skipped' || !lines.has(line.id)) lines.set(line.id, line);
  }
  for (const check of checks) lines.set(check.id, { id: check.id, ...evidenceFor(context, check) });

  const result = { checks: [...lines.values()] };
  const fix = fixFor(result);
  report(options, { passed: blockers(result).length === 0, ...result }, () => {
    const text = [...explainChecks(result.checks, paint), ...(fix ? [`Fix: ${cyan(fix)}`] : [])];
    return text.join('\n') || 'There is nothing to run.';
  });
  process.exitCode = exitCodeOf(result);
}

function requiredAt(context: Context, gate: GateName): Check[] {
  const required = assess(context, gate).checks.filter(({ state }) => state !== 'skipped');
  return context.policy.checks.filter(
    (check) => isMechanical(check) && required.some(({ id }) => id === check.id),
  );
}
