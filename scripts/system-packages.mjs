// Installs programs from the system's own packages.
import { execFileSync, spawnSync } from 'node:child_process';

const isOnPath = (program) => spawnSync('sh', ['-c', `command -v ${program}`]).status === 0;

export function apt(...args) {
  const [program, ...rest] = [...(process.getuid() === 0 ? [] : ['sudo']), 'apt-get', '-qq', ...args];
  execFileSync(program, rest, {
    stdio: 'inherit',
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  });
}

/** Each program's package has its name. Where none can be installed, only the tests that need it fail, and say why. */
export function provide(...programs) {
  const missing = programs.filter((program) => !isOnPath(program));
  if (missing.length === 0) return;
  try {
    if (isOnPath('apt-get')) {
      apt('update');
      apt('install', '-y', ...missing);
    } else {
      execFileSync('brew', ['install', ...missing], { stdio: 'inherit' });
    }
  } catch (error) {
    console.error(`Some tests need ${missing.join(' and ')}, which could not be installed: ${error.message}`);
  }
}
