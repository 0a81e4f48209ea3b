import type { GateName } from '@gstack/core';
import { stringify } from 'yaml';

const STAGES = ['think', 'plan', 'build', 'review', 'test', 'ship', 'reflect'] as const;
type Stage = (typeof STAGES)[number];

const GATE_COMMENTS: Record<GateName, string> = {
  edit: 'For agents only: asked before an edit to source.',
  stop: 'For agents only: asked before the agent calls its work done.',
  commit: 'Asked before each commit, of what is staged.',
  push: 'Asked before each push. Includes the commit gate.',
  merge: 'Asked in CI. Includes the push gate.',
  deploy: 'Asked before a deploy. Stands alone, and needs a clean working tree.',
};

type Entry = string | Record<string, unknown>;

/** A policy on its way to being text, with the comments that explain it. */
export class Draft {
  /** The checks whose waivers CI honours. */
  readonly waivable: string[] = [];
  readonly deployCommands: string[] = [];
  private readonly settings: string[] = [];
  private readonly stages = new Map<Stage, string[]>();
  private readonly gates = new Map<string, string[]>([
    ['commit', []],
    ['push', []],
    ['merge', []],
  ]);

  /** A key at the top of the file. */
  set(key: string, value: unknown, comment?: string): void {
    this.settings.push(...commented(comment, [`${key}: ${inline(value)}`]));
  }

  check(stage: Stage, id: string, definition: Record<string, unknown>, comment?: string): void {
    const flow = `${id}: ${inline(definition)}`;
    const lines = flow.length <= 72 ? [flow] : [`${id}:`, ...indented(pairs(definition))];
    this.stages.set(stage, [...(this.stages.get(stage) ?? []), ...commented(comment, lines)]);
  }

  require(gate: GateName, entry: Entry, comment?: string): void {
    const [first, ...rest] = typeof entry === 'string' ? [entry] : pairs(entry);
    this.gates.set(gate, [
      ...(this.gates.get(gate) ?? []),
      ...commented(comment, [`- ${first}`, ...indented(rest)]),
    ]);
  }

  text(heading: string[]): string {
    const stages = STAGES.flatMap((stage) => section(stage, this.stages.get(stage) ?? []));
    const gates = Object.entries(GATE_COMMENTS).flatMap(([gate, comment]) => {
      const entries = this.gates.get(gate);
      if (!entries) return [];
      const body = [
        ...(gate === 'deploy' ? listed('commands', this.deployCommands) : []),
        ...(entries.length > 0 ? section('require', entries) : ['require: []']),
        ...(gate === 'merge' ? listed('waivable', this.waivable) : []),
      ];
      return commented(comment, section(gate, body));
    });
    return [
      ...heading.map((line) => `# ${line}`),
      ...this.settings,
      '',
      '# The checks, in named groups. One that has passed on some content is not run on it again.',
      '# Add your own as `name: { run: command }`. With `paths` or `ignore`, other edits leave it fresh.',
      ...(stages.length > 0 ? section('stages', stages) : ['stages: {}']),
      '',
      ...section('gates', gates),
      '',
    ].join('\n');
  }

  /** Declares a gate that is off unless it is written down. */
  declare(gate: GateName): void {
    this.gates.set(gate, this.gates.get(gate) ?? []);
  }
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inFlow).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return stringify(value, { lineWidth: 0 }).trimEnd();
  return `{ ${Object.entries(value)
    .map(([key, each]) => `${key}: ${inFlow(each)}`)
    .join(', ')} }`;
}

// Between brackets, more characters need quotes.
function inFlow(value: unknown): string {
  return typeof value === 'string' && /[,[\]{}]/.test(value) ? JSON.stringify(value) : inline(value);
}

const pairs = (entry: Record<string, unknown>) =>
  Object.entries(entry).map(([key, value]) => `${key}: ${inline(value)}`);
const indented = (lines: string[]) => lines.map((line) => `  ${line}`);
const section = (name: string, lines: string[]) => (lines.length > 0 ? [`${name}:`, ...indented(lines)] : []);
const listed = (key: string, items: string[]) => (items.length > 0 ? [`${key}: ${inline(items)}`] : []);
const commented = (comment: string | undefined, lines: string[]) => [
  ...(comment?.split('\n') ?? []).map((line) => `# ${line}`),
  ...lines,
];
