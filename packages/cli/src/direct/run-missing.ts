import { runGate } from '@gstack/checks';
import type { Context, GateName, Verdict } from '@gstack/core';
import { showProgress } from '../output/progress.ts';

export async function runMissing(context: Context, gate: GateName): Promise<Verdict> {
  return (await runGate(context, gate, showProgress())).verdict;
}
