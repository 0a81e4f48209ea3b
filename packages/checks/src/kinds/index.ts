import type { CheckKind, CheckOf } from '@gstack/core';
import type { Kind } from '../job.ts';

interface Entry<K extends CheckKind> {
  load(): Promise<Kind<CheckOf<K>>>;
  /** It edits files, so it runs before the others. */
  fixer?: true;
  /** Nothing else may run beside it. */
  alone?: true;
}

type Runnable = Exclude<CheckKind, 'role' | 'approval'>;

const KINDS: { [K in Runnable]: Entry<K> } = {
  run: { load: () => import('./command.ts') },
  script: { load: () => import('./script.ts') },
  'lint-staged': { load: () => import('./lint-staged.ts'), fixer: true },
  plan: { load: () => import('./plan.ts') },
  scan: { load: () => import('./scan.ts') },
  // Both build into the same folder, and neither should share the processor.
  qa: { load: () => import('./qa.ts'), alone: true },
  benchmark: { load: () => import('./benchmark.ts'), alone: true },
};

/** Undefined for a kind that takes a model or a person. */
export function kindOf(kind: CheckKind): Entry<CheckKind> | undefined {
  return (KINDS as Partial<Record<CheckKind, Entry<CheckKind>>>)[kind];
}
