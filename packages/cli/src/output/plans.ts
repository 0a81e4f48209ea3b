import { printable } from '@gstack/core';
import type { Outlook, Plan, PlanGraph, PlanState, Refusal } from '@gstack/sprint';
import { bold, cyan, dim, green, red, yellow } from './style.ts';
import { report } from './terminal.ts';

const MARKS: Record<PlanState, () => string> = {
  finished: () => green('✓'),
  started: () => yellow('▶'),
  ready: () => cyan('●'),
  waiting: () => dim('○'),
};
const LEGEND = () => dim('✓ finished  ▶ started  ● ready  ○ waiting');

export function reportRefusals(options: { json?: boolean }, refusals: Refusal[]): void {
  report(options, { passed: false, refusals }, () =>
    [
      ...refusals.map(({ reason }) => `${red('✗')} ${printable(reason)}`),
      `Fix: ${cyan(printable(refusals[0]?.fix ?? ''))}`,
    ].join('\n'),
  );
  process.exitCode = 1;
}

export function drawWaves(graph: PlanGraph, waves: Plan[][], stateOf: (plan: Plan) => PlanState): string {
  const rows = waves.flatMap((wave, at) =>
    wave.map((plan, place) => {
      const branch = wave.length === 1 ? '──' : place === 0 ? '┬─' : place === wave.length - 1 ? '└─' : '├─';
      const lane = graph.phase(plan.phase)?.lane;
      const notes = [
        lane && `lane ${lane}`,
        plan.dependsOn.length > 0 && `after ${plan.dependsOn.join(', ')}`,
      ]
        .filter(Boolean)
        .join('; ');
      const label = (place === 0 ? `wave ${at + 1}` : '').padEnd(6 + String(waves.length).length);
      return `${bold(label)}${branch} ${MARKS[stateOf(plan)]()} ${plan.id}  ${printable(plan.title ?? '')}  ${dim(printable(notes))}`.trimEnd();
    }),
  );
  return rows.length > 0 ? [...rows, LEGEND()].join('\n') : 'There are no plans.';
}

export function mermaidWaves(graph: PlanGraph, waves: Plan[][]): string {
  const node = ({ key }: Plan) => `p${key.replace('-', '_').replaceAll('.', 'd')}`;
  const label = (plan: Plan) =>
    `${plan.id} ${plan.title ?? ''}`
      .trim()
      .replace(/[^\p{L}\p{N} .,-]/gu, (char) => `#${char.codePointAt(0)};`);
  const groups = waves.flatMap((wave, at) => [
    `  subgraph w${at + 1} ["Wave ${at + 1}"]`,
    ...wave.map((plan) => `    ${node(plan)}["${label(plan)}"]`),
    '  end',
  ]);
  const arrows = waves
    .flat()
    .flatMap((plan) => graph.namedBy(plan).map((before) => `  ${node(before)} --> ${node(plan)}`));
  const order = waves.slice(1).map((_, at) => `  w${at + 1} -.-> w${at + 2}`);
  return ['flowchart LR', ...groups, ...arrows, ...order].join('\n');
}

export function drawOutlook({ phases }: Outlook): string[] {
  const rows = phases.map(({ phase, name, lane, finished, plans }) => {
    const title = printable(`${phase}. ${name}${lane ? ` (lane ${lane})` : ''}`);
    if (finished) return `${MARKS.finished()} ${title}`;
    return `  ${bold(title)}  ${plans.map(({ id, state }) => `${MARKS[state]()} ${id}`).join('  ') || dim('not planned')}`;
  });
  return rows.length > 0 ? [...rows, LEGEND()] : [];
}
