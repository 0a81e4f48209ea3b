import { join } from 'node:path';
import { describeBoundary, liftArguments, printable, readBoundary, shellQuote } from '@gstack/core';
import { dangersIn } from '../guards/careful/careful.ts';
import { isCareful } from '../guards/careful/switch.ts';
import { frozenTarget } from '../guards/freeze.ts';
import type { Write } from '../guards/writes.ts';
import type { Call } from '../shell/call.ts';
import type { Objection } from './answer.ts';
import { mayDeclare, type Projects } from './projects.ts';

const LONGEST_SHOWN = 120;
const ASK_FIRST = 'Nobody can be asked from here. If it is really wanted, ask the person to run it.';

export async function judgeDangers(projects: Projects, calls: Call[]): Promise<Objection[]> {
  const { home } = projects;
  // With no rules of the team's own, the policy can only excuse a danger.
  if (!home || (!mayDeclare(home, 'rules') && dangersIn(calls, home).length === 0)) return [];
  const policy = await projects.homePolicy();
  if (!isCareful(home, policy)) return [];
  return dangersIn(calls, home, policy?.careful).map(({ call, rule, loses, instead }) => {
    const line = [call.name, ...call.args.map(shellQuote)].join(' ');
    const shown = line.length > LONGEST_SHOWN ? `${line.slice(0, LONGEST_SHOWN)}..` : line;
    return {
      reason: printable(`gstack careful: \`${shown}\` would lose ${loses}.${rule ? ` [${rule}]` : ''}`),
      unattended: instead ? `${ASK_FIRST} ${instead}` : ASK_FIRST,
    };
  });
}

export function judgeFreeze(projects: Projects, write: Write): Objection | undefined {
  const frozen = frozenTarget(write);
  if (!frozen) return undefined;
  const lift = projects.command(
    frozen.root,
    liftArguments(frozen.boundary, [shellQuote(join(frozen.root, frozen.name))]),
  );
  const what = `gstack: ${frozen.name} is frozen: ${describeBoundary(frozen.boundary)}.`;
  const advice = frozen.boundary.plan
    ? 'If the plan missed it, say why.'
    : 'If the work needs more, ask the person first.';
  return { reason: `${printable(what)}\n${advice}\nFix: ${printable(lift)}` };
}

/** An agent may not lift by itself a guard that a person has set. */
export function judgeLifting(projects: Projects, { name, args, cwd }: Call): Objection | undefined {
  if (name !== 'gstack' || args.includes('--help')) return undefined;
  const [command, operand] = args.filter((arg) => !arg.startsWith('-'));
  const moves = command === 'unfreeze' || (command === 'freeze' && operand !== undefined);
  const root = moves ? (projects.repoAt(cwd)?.root ?? projects.home) : undefined;
  const lifts = root ? readBoundary(root)?.by === 'person' : command === 'careful' && operand === 'off';
  if (!lifts) return undefined;
  const reason = `gstack: \`gstack ${command}\` would lift a guard that is there for you, so it needs a person's yes.`;
  return { reason, unattended: ASK_FIRST };
}
