import { existsSync } from 'node:fs';
import { budgetAdvice, contextUsed, PLANNING_FOLDER } from '@gstack/sprint';
import type { Host } from '../hosts/host.ts';
import type { Answer } from './answer.ts';
import type { Payload } from './payload.ts';

/** After each tool call in a project with plans: says once at each tier how full the context is. */
export async function contextBudget(host: Host, { raw }: Payload): Promise<Answer> {
  // The hook's command has moved to the top of the project.
  const root = process.cwd();
  const share = existsSync(PLANNING_FOLDER) ? contextUsed(raw) : undefined;
  const additionalContext = share && budgetAdvice(root, String(raw.session_id ?? raw.transcript_path), share);
  if (!additionalContext) return { exitCode: 0 };
  const hookSpecificOutput = { hookEventName: host.events['post-tool'], additionalContext };
  return { exitCode: 0, stdout: JSON.stringify({ hookSpecificOutput }) };
}
