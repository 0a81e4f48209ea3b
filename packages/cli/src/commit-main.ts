// Most commits have fresh records and need only a verdict. That much is bundled apart, so Node reads none of the rest.
import {
  assess,
  checksToRun,
  exitCodeOf,
  explainVerdict,
  gateContext,
  loadPolicy,
  openRepo,
} from '@gstack/core';
import { reportFailure } from './output/failure.ts';
import { note } from './output/terminal.ts';
import { paint } from './output/verdict.ts';

/** False when there are checks to run, which takes the whole program. */
export async function answer(): Promise<boolean> {
  try {
    const repo = openRepo(process.cwd(), { still: true });
    const context = await gateContext(repo, await loadPolicy(repo), 'commit');
    const verdict = assess(context, 'commit');
    if (checksToRun(context, verdict).length > 0) return false;
    note(explainVerdict(verdict, paint));
    process.exitCode = exitCodeOf(verdict);
  } catch (error) {
    reportFailure(error, { json: false });
    process.exitCode = 2;
  }
  return true;
}
