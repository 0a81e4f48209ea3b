// Installs act and actionlint from conda-forge, once.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from '../../support/sandbox.js';

const PREFIX = join(PROJECT, '.tools/workflows');
export const ACT = join(PREFIX, 'bin/act');
export const ACTIONLINT = join(PREFIX, 'bin/actionlint');

export function setup() {
  if (existsSync(ACT) && existsSync(ACTIONLINT)) return;
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  try {
    execFileSync(
      'micromamba',
      ['create', '--yes', '--quiet', '--prefix', PREFIX, ...channel, 'act=0.2.87', 'actionlint=1.7.12'],
      {
        stdio: 'inherit',
      },
    );
  } catch (cause) {
    throw new Error(
      'These tests need act and actionlint, and install them with micromamba. Put it on PATH.',
      { cause },
    );
  }
}
