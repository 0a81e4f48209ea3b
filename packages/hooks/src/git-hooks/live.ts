import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Repo, readText } from '@gstack/core';
import { hooksFolder, isExecutable } from './folder.ts';
import { huskyIsOff, isHuskyStubs } from './husky.ts';
import { lefthookCallsGstack } from './lefthook.ts';
import { behindPreCommit } from './pre-commit.ts';

/** Whether git would run this hook, and the hook would ask gstack. One git call; nothing is run. */
export function isHookLive(repo: Repo, hook: string): boolean {
  return hookProblem(repo, hook) === undefined;
}

/** Why the hook would not ask gstack. */
export function hookProblem(repo: Repo, hook: string, folder = hooksFolder(repo)): string | undefined {
  const first = join(folder, hook);
  const started = [...new Set([first, behindPreCommit(first)])];
  const stubs = isHuskyStubs(folder);
  const script = stubs ? join(dirname(folder), hook) : (started.at(-1) ?? first);
  const chain = [...started, ...(stubs ? [join(folder, 'h')] : []), script];

  const missing = chain.find((path) => !existsSync(path));
  if (missing) return `${missing} does not exist`;
  const locked = started.find((path) => !isExecutable(path));
  if (locked) return `${locked} is not executable`;
  const withCrlf = chain.find((path) => readText(path)?.includes('\r\n'));
  if (withCrlf) return `${withCrlf} has CRLF line ends`;

  const text = readText(script) ?? '';
  if ((stubs || text.includes('_/husky.sh')) && huskyIsOff()) return 'HUSKY=0 switches it off';
  if (stubs && !readText(first)?.includes('/h"')) return `${first} is not husky's`;
  return callsGstack(text, hook) || lefthookCallsGstack(repo, text)
    ? undefined
    : `${script} does not call gstack`;
}

function callsGstack(script: string, hook: string): boolean {
  const call = new RegExp(`^[^#\\n]*gstack\\S* (hook|join) ${hook}\\b`, 'm').exec(script);
  return call !== null && !/^(exit|exec [^<>\d])/m.test(script.slice(0, call.index));
}
