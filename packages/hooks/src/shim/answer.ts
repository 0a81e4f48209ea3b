import { messageOf, remedyFor } from '@gstack/core';

const MOST_REASONS = 5;

/** Why a tool call should not go ahead. */
export interface Objection {
  reason: string;
  /** Set when a person may overrule it: what to add for an agent whose host cannot ask one. */
  unattended?: string;
}

/** What the hook's process does. A pass is silent: "allow" would skip the host's own permission prompt. */
export interface Answer {
  exitCode: 0 | 2;
  stdout?: string;
  stderr?: string;
}

export function answerFor(
  objections: Objection[],
  { canAsk = false, jsonReason = false, flatReason = false } = {},
): Answer {
  if (objections.length === 0) return { exitCode: 0 };
  const firm = objections.filter(({ unattended }) => unattended === undefined);
  const shown = firm.length > 0 ? firm : objections;
  const reasons = [...new Set(shown.map(({ reason }) => reason))].slice(0, MOST_REASONS);
  if (canAsk && firm.length === 0) return { exitCode: 0, stdout: decision('ask', reasons.join('\n')) };
  const advice = new Set(shown.flatMap(({ unattended }) => unattended ?? []));
  const stderr = [...reasons, ...advice].join('\n');
  if (flatReason)
    return {
      exitCode: 2,
      stderr,
      stdout: JSON.stringify({ permissionDecision: 'deny', permissionDecisionReason: stderr }),
    };
  return { exitCode: 2, stderr, stdout: jsonReason ? decision('deny', stderr) : undefined };
}

function decision(permissionDecision: 'ask' | 'deny', permissionDecisionReason: string): string {
  return JSON.stringify({
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason },
  });
}

/** What cannot be judged is refused. */
export function undecided(what: string, error: unknown): Objection {
  const fix = remedyFor(error);
  return { reason: `gstack could not judge this ${what}: ${messageOf(error)}${fix ? `\nFix: ${fix}` : ''}` };
}
