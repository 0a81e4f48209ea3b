import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, statSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { childEnvironment, isAlive, readText } from '@gstack/core';
import type { Landing } from './landing.ts';
import { folderOf, type Progress } from './progress.ts';

// `set -C` lets only one shell create the pid file, so the command starts once however many are started.
// Git for Windows numbers its shells itself, and keeps the system's id in /proc.
const CLAIM_AND_RUN = `pid=$(cat /proc/$$/winpid 2>/dev/null || echo $$)
set -C; echo "$pid" > "$1.pid" || exit
sh -ec "$2" > "$1.log" 2>&1; echo $? > "$1.exit"`;
const POLL_MS = 100;

type Name = keyof Progress['attempts'];

export interface Ending {
  /** Undefined when it was cut off, as by a restart of the machine. */
  exitCode: number | undefined;
  log: string;
}

/**
 * Runs a command at most once under this name, and waits for its end. It runs apart from gstack, because
 * half a deploy is worse than a whole one; a later run picks up the same command and its result.
 */
export async function runOnce(
  landing: Landing,
  name: Name,
  command: string,
  env: NodeJS.ProcessEnv,
): Promise<Ending> {
  const { repo, number } = landing;
  mkdirSync(folderOf(repo, number), { recursive: true });
  if (!hasStarted(landing, name)) {
    const child = spawn('sh', ['-c', CLAIM_AND_RUN, 'gstack', stemOf(landing, name), command], {
      cwd: repo.root,
      env: childEnvironment(env),
      detached: true,
      stdio: 'ignore',
      windowsHide: true,
    });
    await once(child, 'spawn');
    child.unref();
  }
  return endOf(landing, name);
}

export function hasStarted(landing: Landing, name: Name): boolean {
  return readText(`${stemOf(landing, name)}.pid`) !== undefined;
}

/** Passes the command's output on while it waits. */
export async function endOf(landing: Landing, name: Name): Promise<Ending> {
  const stem = stemOf(landing, name);
  let exitCode: number | undefined;
  let shown = 0;
  await landing.waitFor(async () => {
    const isRunning = mayBeRunning(`${stem}.pid`);
    const status = readText(`${stem}.exit`);
    exitCode = status ? Number(status) : undefined;
    const hasEnded = exitCode !== undefined || !isRunning;
    const lines = (readText(`${stem}.log`) ?? '').split('\n');
    const whole = hasEnded && lines.at(-1) ? lines : lines.slice(0, -1);
    for (const line of whole.slice(shown)) landing.steps.watcher.onOutput(line);
    shown = whole.length;
    return hasEnded ? undefined : `the ${name}, which goes on if gstack is stopped`;
  }, POLL_MS);
  return { exitCode, log: `${stem}.log` };
}

function mayBeRunning(pidFile: string): boolean {
  const pid = Number(readText(pidFile));
  const started = statSync(pidFile, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
  // After a restart, the id may be another program's.
  return started > Date.now() - uptime() * 1000 && (!pid || isAlive(pid));
}

function stemOf({ repo, number, progress }: Landing, name: Name): string {
  return join(folderOf(repo, number), `${name}-${progress.attempts[name]}`);
}
