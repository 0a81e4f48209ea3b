// The step that action.yml runs.
import {
  annotationsOf,
  COMMENT_LIMIT,
  clearOutdated,
  comment,
  failureText,
  type Inputs,
  judgeAlone,
  openHearing,
  planWork,
  type Ruling,
  readInputs,
  runPieces,
  SUMMARY_LIMIT,
  summaryText,
  verifyResults,
  writeReports,
} from '@gstack/action';
import {
  blockers,
  exitCodeOf,
  explainChecks,
  explainVerdict,
  GstackError,
  messageOf,
  openRepo,
  printable,
} from '@gstack/core';
import { showProgress } from '../output/progress.ts';
import { annotate, setOutputs, writeSummary } from '../output/runner.ts';
import { print } from '../output/terminal.ts';

export async function run(): Promise<number> {
  try {
    return await runStep(readInputs());
  } catch (error) {
    const fix = error instanceof GstackError ? error.fix : undefined;
    const message = [messageOf(error).slice(0, 3000), fix && `Fix: ${fix}`].filter(Boolean).join('\n');
    annotate([{ level: 'error', title: 'gstack could not decide', message }]);
    setOutputs({ open: false });
    await writeSummary(failureText(messageOf(error), fix));
    throw error;
  }
}

async function runStep(inputs: Inputs): Promise<number> {
  const hearing = await openHearing(openRepo(process.cwd(), { ci: true }), { token: inputs.token });
  if (inputs.mode === 'plan') {
    const plan = await planWork(hearing, inputs.shards);
    print(`checks: ${plan.checks.join(', ') || 'none'}\nreviews: ${plan.reviews.join(', ') || 'none'}`);
    setOutputs({ ...plan });
    return 0;
  }
  if (inputs.mode === 'run') {
    const checks = await runPieces(hearing, inputs.pieces, inputs.results, showProgress());
    print([...explainChecks(checks), ...hearing.notes.map(printable)].join('\n'));
    return exitCodeOf({ checks });
  }
  const ruling =
    inputs.mode === 'verify'
      ? await verifyResults(hearing, inputs.jobs, inputs.results, showProgress())
      : await judgeAlone(hearing, showProgress(), { installBrowser: true });
  await publish(ruling, inputs);
  return exitCodeOf(ruling.verdict);
}

async function publish(ruling: Ruling, inputs: Inputs): Promise<void> {
  const { verdict, hearing } = ruling;
  print([explainVerdict(verdict), ...verdict.notes.map(printable)].join('\n'));
  annotate(annotationsOf(ruling));
  const blocking = blockers(verdict).map(({ id }) => id);
  setOutputs({
    open: verdict.open,
    blocking,
    reports: inputs.reports,
    ...writeReports(inputs.reports, ruling),
  });
  await writeSummary(summaryText(ruling, SUMMARY_LIMIT));
  const remarks = [
    inputs.comment && (await comment(hearing, summaryText(ruling, COMMENT_LIMIT))),
    verdict.open && (await clearOutdated(hearing)),
  ];
  for (const remark of remarks) if (remark) print(`gstack: ${printable(remark)}`);
}
