import { listSome, printable } from '../text.ts';
import { type Paint, plain, type Tone } from './explain.ts';
import type { Stage, Status } from './status.ts';
import { blockers, type Verdict } from './verdict.ts';

const MARKS: Record<Stage['state'], [string, Tone]> = {
  done: ['✓', 'good'],
  current: ['●', 'command'],
  pending: ['○', 'quiet'],
  skipped: ['-', 'quiet'],
};

/** `✓ think → ● plan → ○ build ..` */
export function drawStages({ stages }: Status, paint: Paint = plain): string {
  return stages
    .map(({ name, state }) => paint(MARKS[state][1], `${MARKS[state][0]} ${printable(name)}`))
    .join(paint('quiet', ' → '));
}

/** The checks that keep a gate closed, or why it had nothing to check. */
export function gateReason(verdict: Verdict): string {
  const ids = blockers(verdict).map(({ id }) => id);
  return verdict.note ?? listSome(ids, 8);
}
