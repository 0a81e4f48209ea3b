import { exitCodeOf, explainVerdict, type Paint, type Tone, type Verdict } from '@gstack/core';
import { cyan, dim, green, red, yellow } from './style.ts';
import { report } from './terminal.ts';

const TONES: Record<Tone, (text: string) => string> = {
  good: green,
  bad: red,
  warn: yellow,
  quiet: dim,
  command: cyan,
};

export const paint: Paint = (tone, text) => TONES[tone](text);

/** Prints a verdict and sets the exit code by it. */
export function reportVerdict(options: { json?: boolean }, verdict: Verdict): void {
  report(options, verdict, () => explainVerdict(verdict, paint));
  process.exitCode = exitCodeOf(verdict);
}
