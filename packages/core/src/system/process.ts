import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { resolve } from 'node:path';
import { GstackError } from '../errors.ts';
import { Git } from '../git/run.ts';
import { once } from '../lazy.ts';
import { childEnvironment } from './environment.ts';
import { EdgeLog } from './log.ts';

export interface ProcessOptions {
  cwd: string;
  /** Defaults to `childEnvironment()`. */
  env?: NodeJS.ProcessEnv;
  input?: string;
  timeoutMs?: number;
  /** Also receives the output as it comes, uncut. */
  onOutput?: (chunk: Buffer, stream: 'stdout' | 'stderr') => void;
}

export interface ProcessResult {
  /** As a shell reports it: 127 for a missing program, 128 plus the number for a signal. */
  exitCode: number;
  timedOut: boolean;
  /** Both streams in order; the first and last megabyte. */
  output: string;
}

export interface RunningProcess {
  done: Promise<ProcessResult>;
  output(): string;
  stop(): Promise<ProcessResult>;
}

const GRACE_MS = 2000;
const WINDOWS = process.platform === 'win32';

// The pipe on descriptor 3 closes when gstack dies, even by SIGKILL; the watcher then ends the whole group.
const WATCHED = '{ trap "" INT TERM HUP; read _ <&3; kill -s KILL 0; } >/dev/null 2>&1 & exec "$@" 3<&-';

// Git for Windows puts only git on PATH. Its own `bin/sh.exe` adds the other POSIX programs.
const shell = once(() => {
  if (!WINDOWS) return 'sh';
  const own = resolve(new Git(process.cwd()).text(['--exec-path']), '../../../bin/sh.exe');
  return existsSync(own) ? own : 'sh';
});

const running = new Set<RunningProcess>();
let interrupted = false;

export function shellLine(line: string): string[] {
  return ['sh', '-c', line];
}

/** Starts a program in a process group of its own. Nothing in that group outlives it, or gstack. */
export function startProcess(argv: string[], options: ProcessOptions): RunningProcess {
  const child = spawn(shell(), ['-c', WINDOWS ? 'exec "$@"' : WATCHED, 'gstack', ...argv], {
    cwd: options.cwd,
    env: options.env ?? childEnvironment(),
    detached: !WINDOWS,
    windowsHide: true,
    stdio: [options.input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe', 'pipe'],
  });
  const log = new EdgeLog();
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream]?.on('data', (chunk: Buffer) => {
      log.add(chunk);
      options.onOutput?.(chunk, stream);
    });
  }
  // A program may exit without reading its input; its exit code tells what happened.
  child.stdin?.on('error', () => {}).end(options.input);

  let timedOut = false;
  const timer =
    options.timeoutMs &&
    setTimeout(() => {
      timedOut = true;
      void started.stop();
    }, options.timeoutMs);

  const done = exitOf(child)
    .finally(() => {
      clearTimeout(timer);
      running.delete(started);
    })
    .then((exitCode) => ({ exitCode, timedOut, output: log.text() }));

  const started: RunningProcess = {
    done,
    output: () => log.text(),
    stop() {
      if (!running.has(started)) return done;
      signalGroup(child, 'SIGTERM');
      const force = setTimeout(() => signalGroup(child, 'SIGKILL'), GRACE_MS);
      return done.finally(() => clearTimeout(force));
    },
  };
  running.add(started);
  exitOnInterrupt();
  return started;
}

export async function runProcess(argv: string[], options: ProcessOptions): Promise<ProcessResult> {
  const result = await startProcess(argv, options).done;
  // After Ctrl-C the exit is already on its way, and a stopped program must not be recorded as a failure.
  return interrupted ? new Promise(() => {}) : result;
}

function exitOf(child: ChildProcess): Promise<number> {
  return new Promise((settle, reject) => {
    child.on('error', (cause) => {
      reject(new GstackError('tool', `Could not start sh: ${cause.message}`, { cause }));
    });
    child.on('exit', () => {
      // Windows has no groups, and may already have given the id to another process.
      if (!WINDOWS) signalGroup(child, 'SIGKILL');
      // A daemon that left the group may hold the pipes open for ever.
      setTimeout(() => {
        for (const stream of child.stdio) stream?.destroy();
      }, GRACE_MS).unref();
    });
    child.on('close', (code, signal) => settle(code ?? 128 + constants.signals[signal ?? 'SIGKILL']));
  });
}

function signalGroup({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  try {
    if (WINDOWS) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
    else process.kill(-pid, signal);
  } catch {
    // The group has already ended.
  }
}

let listening = false;

/** Makes Ctrl-C stop every child and then exit normally, so that `exit` listeners clean up. */
export function exitOnInterrupt(): void {
  if (listening) return;
  listening = true;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, async () => {
      interrupted = true;
      await Promise.allSettled([...running].map((each) => each.stop()));
      process.exit(128 + constants.signals[signal]);
    });
  }
}

/** For a command that has a report to give on Ctrl-C: the first one aborts the signal, a second one exits. */
export function takeOverInterrupt(): AbortSignal {
  listening = true;
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      if (controller.signal.aborted) process.exit(128 + constants.signals[signal]);
      controller.abort();
      for (const each of running) void each.stop();
    });
  }
  return controller.signal;
}
