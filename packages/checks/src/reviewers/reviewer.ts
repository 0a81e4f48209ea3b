import type { Context, ReviewerSettings } from '@gstack/core';

export type ReviewerKind = Extract<ReviewerSettings, { uses: string }>['uses'] | 'command';

/** A reviewer that the policy or the personal settings name. */
export interface Reviewer {
  name: string;
  kind: ReviewerKind;
  vendor?: string;
  model?: string;
  url?: string;
  keyEnv?: string;
  tools?: boolean;
  command?: string;
  price?: { input: number; output: number };
}

export interface Usage {
  inputTokens?: number;
  outputTokens?: number;
  costUsd?: number;
}

export interface Question {
  context: Context;
  /** The role's method, the brief and the form of the answer. Its secrets are masked. */
  prompt: string;
  schema: object;
  /** A masked copy of the subject. It is written when first asked for. */
  folder(): string;
  timeoutMs: number;
  /** What is left of the budget. */
  left: { usd: number; tokens: number };
}

/** The answer as the reviewer gave it; or why there is none, since a failed try costs money too. */
export type Reply = Usage & { model?: string } & ({ text: string } | { failure: string });

export type Ask = (reviewer: Reviewer, question: Question) => Promise<Reply>;

/** A figure that no one knows stays unknown. */
export function totalOf(usages: Usage[]): Usage {
  const sum = (key: keyof Usage) => {
    const known = usages.flatMap((usage) => usage[key] ?? []);
    return known.length > 0 ? { [key]: Number(known.reduce((a, b) => a + b).toFixed(6)) } : {};
  };
  return { ...sum('inputTokens'), ...sum('outputTokens'), ...sum('costUsd') };
}
