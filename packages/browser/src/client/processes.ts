// A process id alone proves nothing: ids are reused. Ours have the session's own folder on their command line.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive } from '@gstack/core';
import type { DaemonState } from '../state-file.ts';

const WINDOWS = process.platform === 'win32';
const HAS_PROC = existsSync('/proc/self/cmdline');

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8').replaceAll('\0', ' ');
  } catch {
    return '';
  }
}

function outputOf(program: string, ...args: string[]): string {
  return spawnSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 26, windowsHide: true }).stdout ?? '';
}

const ps = (...args: string[]) => outputOf('ps', ...args);

// Windows has no ps, and the one that Git brings sees only its own programs.
function windowsProcesses(): string {
  const list = "Get-CimInstance Win32_Process | ForEach-Object { '{0} {1}' -f $_.ProcessId, $_.CommandLine }";
  const script = `[Console]::OutputEncoding = [Text.Encoding]::UTF8; ${list}`;
  return outputOf('powershell.exe', '-NoProfile', '-NonInteractive', '-Command', script).replaceAll('"', '');
}

function commandLines(): [pid: number, line: string][] {
  if (HAS_PROC) {
    const pids = readdirSync('/proc').map(Number).filter(Boolean);
    return pids.map((pid) => [pid, readProc(pid, 'cmdline')]);
  }
  const table = WINDOWS ? windowsProcesses() : ps('-axww', '-o', 'pid=,command=');
  return table.split('\n').map((line) => [Number.parseInt(line, 10), line]);
}

export function daemonLives({ pid, folder }: DaemonState): boolean {
  if (WINDOWS) return isAlive(pid);
  return (HAS_PROC ? readProc(pid, 'cmdline') : ps('-ww', '-o', 'command=', '-p', `${pid}`)).includes(folder);
}

export function isSuspended(pid: number): boolean {
  if (WINDOWS) return false;
  return HAS_PROC ? /\) T /.test(readProc(pid, 'stat')) : ps('-o', 'stat=', '-p', `${pid}`).startsWith('T');
}

/** Ends a session's daemon and browser, whatever state they are in, and removes their files. */
export async function reap({ folder }: DaemonState): Promise<void> {
  const marks = [`browse-daemon ${folder}`, `--user-data-dir=${folder}`];
  for (let round = 0; round < 200; round++) {
    const ours = commandLines().filter(([, line]) => marks.some((mark) => line.includes(mark)));
    if (ours.length === 0) break;
    // The daemon and the browser each lead a process group.
    for (const pid of ours.flatMap(([each]) => (WINDOWS ? each : [-each, each]))) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch {
        // It leads no group, or has just ended.
      }
    }
    await sleep(10);
  }
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
