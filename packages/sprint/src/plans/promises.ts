import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { runInNewContext } from 'node:vm';
import { decode, formatDuration, isInside, runProcess, shellLine, unlessMissing } from '@gstack/core';
import type { Artifact, Link, Plan, Truth } from './types.ts';

/** One thing that a plan promises, and what is known of it. */
export interface Promised {
  /** `truth-1`, `artifact-2`, `link-1`. */
  id: string;
  text: string;
  /** `unproven`: no program can tell, so it takes a role's evidence. */
  state: 'holds' | 'fails' | 'unproven';
  detail: string;
  output?: string;
}

export interface Place {
  folder: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  onTruth?(truth: Truth): void;
}

type Outcome = Omit<Promised, 'id' | 'text'>;

const holds = (detail: string): Outcome => ({ state: 'holds', detail });
const fails = (detail: string): Outcome => ({ state: 'fails', detail });
const UNPROVEN: Outcome = { state: 'unproven', detail: 'needs evidence' };

/** Checks all that a program can. The truths run one by one, since they may share a build or a port. */
export async function checkPromises(plan: Plan, place: Place): Promise<Promised[]> {
  const truths: Promised[] = [];
  for (const [at, truth] of plan.truths.entries())
    truths.push({ id: `truth-${at + 1}`, text: truth.text, ...(await checkTruth(truth, place)) });
  return [
    ...truths,
    ...plan.artifacts.map((artifact, at) => ({
      id: `artifact-${at + 1}`,
      text: artifact.path,
      ...checkArtifact(artifact, place.folder),
    })),
    ...plan.links.map((link, at) => ({
      id: `link-${at + 1}`,
      text: link.text,
      ...checkLink(link, place.folder),
    })),
  ];
}

async function checkTruth(truth: Truth, { folder, env, timeoutMs, onTruth }: Place): Promise<Outcome> {
  if (!truth.run) return UNPROVEN;
  onTruth?.(truth);
  const { exitCode, timedOut, output } = await runProcess(shellLine(`set -e\n${truth.run}`), {
    cwd: folder,
    env,
    timeoutMs,
  });
  if (exitCode === 0 && !timedOut) return holds(`ran: ${truth.run}`);
  return {
    ...fails(
      `${timedOut ? `timed out after ${formatDuration(timeoutMs)}` : `exit code ${exitCode}`}: ${truth.run}`,
    ),
    output,
  };
}

function checkArtifact({ path, contains, minLines = 0 }: Artifact, folder: string): Outcome {
  if (path.includes('*')) return UNPROVEN;
  const text = textOf(folder, path);
  if (!text?.trim()) return fails(text === undefined ? 'it does not exist' : 'it is empty');
  const lacking = contains.filter((wanted) => !has(text, wanted));
  if (lacking.length > 0) return fails(`it lacks ${lacking.join(', ')}`);
  const count = text.trimEnd().split('\n').length;
  return count < minLines ? fails(`it has ${count} lines, not ${minLines}`) : holds('it exists');
}

/** `from` and `to` may be files, or words such as "the orders table", which only a role can follow. */
function checkLink({ from = '', to = '', pattern }: Link, folder: string): Outcome {
  const [source, target] = [textOf(folder, from), textOf(folder, to)];
  if (source === undefined)
    return /^[\w@./[\]()-]+\.\w+$/.test(from) && from.includes('/')
      ? fails(`${from} does not exist`)
      : UNPROVEN;
  if (pattern)
    return has(source, pattern)
      ? holds(`${from} matches ${pattern}`)
      : fails(`${from} does not match ${pattern}`);
  const name = posix.parse(to).name;
  return target !== undefined && source.includes(name) ? holds(`${from} names ${name}`) : UNPROVEN;
}

/** A folder's text is the list of its files. */
function textOf(folder: string, path: string): string | undefined {
  const full = join(folder, path);
  if (!path || !isInside(folder, full)) return undefined;
  return unlessMissing(() =>
    statSync(full).isDirectory() ? readdirSync(full).join('\n') : decode(readFileSync(full)),
  );
}

/** As plain text, or as a regular expression. One that is broken, or backtracks without end, matches nothing. */
function has(text: string, wanted: string): boolean {
  if (text.includes(wanted)) return true;
  try {
    return runInNewContext('new RegExp(wanted, "ms").test(text)', { text, wanted }, { timeout: 2000 });
  } catch {
    return false;
  }
}
