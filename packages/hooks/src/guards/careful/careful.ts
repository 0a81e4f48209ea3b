import type { Policy } from '@gstack/core';
import { type Call, lineage } from '../../shell/call.ts';
import { gitCall } from '../../shell/git-call.ts';
import { readLine } from '../../shell/read-line.ts';
import { findDeclared } from '../declared.ts';
import { entryPath } from '../paths.ts';
import type { Trigger } from '../trigger.ts';
import { namedWrites } from '../writes.ts';
import { matchRules, ruleTriggers } from './command-rules.ts';
import type { Danger } from './danger.ts';
import { DATA_RULES } from './data-rules.ts';
import { databaseDanger, databaseTriggers } from './database.ts';
import { deletionDangers } from './deletion.ts';
import { gitDanger, gitTriggers } from './git-rules.ts';
import { INFRA_RULES } from './infra-rules.ts';

const COMMAND_RULES = [...DATA_RULES, ...INFRA_RULES];
const DRY_RUN = /^--?(dry-?run|pretend|what-if|help|sql|plan)(=(?!false|none).*)?$/i;

/** What a line would destroy, under the team's own rules and exemptions. `home` is the project's root. */
export function dangersIn(
  calls: readonly Call[],
  home: string,
  setting?: Policy['careful'],
): (Danger & { call: Call })[] {
  const { rules = [], exempt = [] } = typeof setting === 'object' ? setting : {};
  const added = rules.flatMap(({ commands, loses }) =>
    commands.flatMap((command) => findDeclared(command, calls) ?? []).map((call) => ({ call, loses })),
  );
  const builtIn = calls.flatMap((call) =>
    dangersOf(call, calls, home).map((danger) => ({ ...danger, call })),
  );
  return [...added, ...builtIn.filter((danger) => !exempt.some((entry) => isExempt(danger, entry)))];
}

function dangersOf(call: Call, calls: readonly Call[], home: string): Danger[] {
  const { args, env } = call;
  if (args.some((arg) => DRY_RUN.test(arg))) return [];
  const git = gitCall(call);
  const danger = git ? gitDanger(git) : (databaseDanger(call, home) ?? matchRules(COMMAND_RULES, call));
  // A test database is made to be thrown away.
  const settings = [...[...env].map((pair) => pair.join('=')), ...args];
  if (danger?.rule === 'drop-data' && settings.some((each) => /^(\w+_ENV|--env)=test(ing)?$/.test(each)))
    return [];
  return danger ? [danger] : deletionDangers(call, calls, home);
}

function isExempt({ rule, call, path }: Danger & { call: Call }, entry: string): boolean {
  if (entry === rule) return true;
  const found = findDeclared(entry, lineage(call));
  if (found !== call || path === undefined) return found !== undefined;
  // Exempting `rm -rf generated` says nothing for `rm -rf generated src`.
  const named = readLine(entry, call.cwd).calls.flatMap(namedWrites);
  return named.length === 0 || named.some((write) => entryPath(write.path) === path);
}

export function carefulTriggers(): Trigger[] {
  return [...ruleTriggers(COMMAND_RULES), ...databaseTriggers(), ...gitTriggers()];
}
