// A machine that misbehaves for real: full disks, files that may not be written, and wrong clocks.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { Project } from './project.js';

const IS_ROOT = process.getuid?.() === 0;

/** The same repository, with every command started through `prefix`. */
export function through(repo, prefix) {
  const wrapped = new Project(repo.dir, repo.env);
  wrapped.run = (argv, options) => repo.run([...prefix, ...argv], options);
  return wrapped;
}

/** Root may write anywhere, unless it gives up its capabilities. */
export function unprivileged(repo) {
  return through(repo, IS_ROOT ? ['setpriv', '--bounding-set=-all', '--inh-caps=-all'] : []);
}

/**
 * Moves a folder to a small disk of its own, which only the returned repository's commands see. Linux only.
 * `leave(kb)` fills that disk until so much is left, and `free()` undoes that.
 */
export async function onSmallDisk(repo, folder) {
  const disk = repo.at('../disk').dir;
  const mount = `mount -t tmpfs -o size=8m tmpfs "$1" && cp -a "$2" "$1/folder" && mount --bind "$1/folder" "$2"`;
  const args = [IS_ROOT ? '-m' : '-rm', 'sh', '-c', `${mount} && echo && read _`, 'sh', disk, folder];
  const holder = spawn('unshare', args, { env: repo.env, stdio: ['pipe', 'pipe', 'inherit'] });
  onTestFinished(() => holder.stdin.end());
  const [mounted] = await Promise.race([once(holder.stdout, 'data'), once(holder.stdout, 'end')]);
  if (!mounted) throw new Error('This test needs a mount namespace, and unshare could not make one.');

  const enter = [
    'nsenter',
    '-t',
    `${holder.pid}`,
    '-m',
    ...(IS_ROOT ? [] : ['-U', '--preserve-credentials']),
  ];
  const inside = through(repo, [...enter, 'sh', '-c', 'cd "$0" && exec "$@"', repo.dir]);
  const filler = `${disk}/filler`;
  return Object.assign(inside, {
    leave: (kb) => inside.sh(`cat /dev/zero > '${filler}'; truncate -s -${kb}K '${filler}'`),
    free: () => inside.sh(`rm -f '${filler}'`),
  });
}

/** The same repository, for a Node whose clock is that many days ahead. */
export function withClock(repo, days) {
  const preload = `../clock${days}.cjs`;
  repo.write({
    [preload]: `const now = Date.now;
Date.now = () => now() + ${days * 86_400_000};
globalThis.Date = new Proxy(Date, { construct: (Real, args) => new Real(...(args.length ? args : [Date.now()])) });
`,
  });
  return repo.at('.', { NODE_OPTIONS: `--require ${repo.path(preload)}` });
}
