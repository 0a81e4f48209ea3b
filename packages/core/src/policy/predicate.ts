import { Environment } from '@marcbachmann/cel-js';
import { matchesAny } from '../content/scope.ts';
import type { Finding } from '../finding.ts';
import { once } from '../lazy.ts';

/** What a predicate can see. Each fact is worked out only if it is read. */
export interface Facts {
  files(): string[];
  lines(): number;
  altersChecks(): boolean;
  isRevert(): boolean;
  branch(): string;
  author(): string;
  actor: string;
  check(id: string): { state: string; metrics?: Record<string, number>; findings?: Finding[] };
}

export const CHANGE_FIELDS = { files: 'list<string>', lines: 'int', altersChecks: 'bool', isRevert: 'bool' };
export const CHECK_FIELDS = {
  state: 'string',
  metrics: 'map<string, dyn>',
  findings: 'list<map<string, dyn>>',
};

class Change {
  readonly #facts: Facts;
  constructor(facts: Facts) {
    this.#facts = facts;
  }
  get files() {
    return this.#facts.files();
  }
  get lines() {
    return BigInt(this.#facts.lines());
  }
  get altersChecks() {
    return this.#facts.altersChecks();
  }
  get isRevert() {
    return this.#facts.isRevert();
  }
}

class CheckResult {
  readonly state: string;
  readonly metrics: Record<string, number>;
  readonly findings: Finding[];
  constructor({ state, metrics = {}, findings = [] }: ReturnType<Facts['check']>) {
    this.state = state;
    this.metrics = metrics;
    this.findings = findings;
  }
}

export const predicateLanguage = once(() =>
  new Environment()
    .registerType('Change', { ctor: Change, fields: CHANGE_FIELDS })
    .registerType('CheckResult', { ctor: CheckResult, fields: CHECK_FIELDS })
    .registerVariable('change', 'Change')
    .registerVariable('checks', 'map<string, CheckResult>')
    .registerVariable('branch', 'string')
    .registerVariable('author', 'string')
    .registerVariable('actor', 'string')
    .registerFunction('Change.touches(string): bool', (change: Change, glob: string) =>
      change.files.some(matchesAny([glob])),
    ),
);

/** Throws when the predicate does, or gives anything but true or false. */
export function evaluatePredicate(
  { source, reads }: { source: string; reads: string[] },
  facts: Facts,
): boolean {
  const answer: unknown = predicateLanguage().evaluate(source, {
    change: new Change(facts),
    checks: new Map(reads.map((id) => [id, new CheckResult(facts.check(id))])),
    actor: facts.actor,
    get branch() {
      return facts.branch();
    },
    get author() {
      return facts.author();
    },
  });
  if (typeof answer !== 'boolean') throw new Error(`It gave ${String(answer)}, not true or false.`);
  return answer;
}
