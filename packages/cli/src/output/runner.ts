// What a step tells GitHub's runner.
import { error, notice, setOutput, summary, warning } from '@actions/core';
import type { Annotation } from '@gstack/action';
import { inert } from './terminal.ts';

const LEVELS = { error, warning, notice };

export function annotate(annotations: Annotation[]): void {
  for (const { level, title, message, file, line } of annotations) {
    LEVELS[level](inert(message), { title: inert(title), file: file && inert(file), startLine: line });
  }
}

export function setOutputs(outputs: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(outputs)) setOutput(name, value);
}

export async function writeSummary(markdown: string): Promise<void> {
  // Older servers, and some other runners of workflows, have no summary.
  if (process.env.GITHUB_STEP_SUMMARY) await summary.addRaw(markdown).write();
}
