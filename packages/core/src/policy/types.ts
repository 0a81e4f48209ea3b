import type * as z from 'zod';
import type { RoleHeader } from './role-header.ts';
import type { checkSchema, policySchema } from './schema.ts';

export const GATES = ['commit', 'push', 'merge', 'deploy', 'edit', 'stop'] as const;
export type GateName = (typeof GATES)[number];

type Written = z.output<typeof checkSchema>;
type WithKind<T> = T extends { uses: infer Kind }
  ? T & { kind: Kind }
  : T & { kind: keyof T & ('run' | 'script' | 'role') };

/** A check as written, with what gstack works out from it. */
export type Check = WithKind<Written> & {
  id: string;
  stage: string;
  /** A digest of all that decides its result. A record counts only for the same one. */
  definition: string;
};
export type CheckKind = Check['kind'];
export type CheckOf<Kind extends CheckKind> = Extract<Check, { kind: Kind }>;

export interface Predicate {
  source: string;
  /** The checks whose results it looks at. */
  reads: string[];
  usesActor: boolean;
}

export type Requirement =
  { check: string; when?: Predicate; warn: boolean } | { assert: Predicate; message: string };

export type WrittenPolicy = z.output<typeof policySchema>;

/** Plain data, so that it can be cached as JSON. */
export interface Policy extends Omit<WrittenPolicy, 'version' | 'trunk' | 'stages' | 'gates'> {
  trunks: string[];
  stages: string[];
  checks: Check[];
  /** The frontmatter of every role, so that no hook or brief has to parse it. */
  roles: RoleHeader[];
  /** Each declared gate's own entries, with stages spelled out. */
  gates: Partial<Record<GateName, Requirement[]>>;
  waivable: string[];
  deployCommands: string[];
}

/** For the built-ins, which also work in a repository that has no policy. */
export const NO_POLICY: Policy = {
  trunks: ['main', 'master'],
  stages: [],
  checks: [],
  roles: [],
  gates: {},
  waivable: [],
  deployCommands: [],
};

/** All that a policy is read from. */
export interface PolicySource {
  /** What to call it in messages. */
  name: string;
  text: string;
  /** The team's own roles: text by name. */
  roles: Record<string, string>;
}
