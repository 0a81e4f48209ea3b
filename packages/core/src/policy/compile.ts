import { posix } from 'node:path';
import type * as z from 'zod';
import { isObject } from '../digest.ts';
import { GstackError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { FLOWS_FOLDER } from '../paths.ts';
import { builtInRoles, definitionOf } from './checks.ts';
import { describePredicate } from './predicate-check.ts';
import { parseWithProblems } from './problems.ts';
import { referenceProblems, writtenChecks } from './references.ts';
import { roleHeaders } from './role-header.ts';
import { type checkSchema, policySchema } from './schema.ts';
import {
  type Check,
  GATES,
  NO_POLICY,
  type Policy,
  type PolicySource,
  type Requirement,
  type WrittenPolicy,
} from './types.ts';
import { type Located, listLocated, YamlFile } from './yaml.ts';

type Entries = NonNullable<NonNullable<NonNullable<WrittenPolicy['gates']>['commit']>['require']>;

/** Reads a policy, or throws one error that lists all its problems. */
export function compilePolicy(source: PolicySource): Policy {
  const file = new YamlFile(source.text, ['run', 'when', 'assert', 'message', 'trunk']);
  if (file.syntaxErrors.length > 0) throw invalid(source, file.syntaxErrors);
  const data = withoutAnchorKeys(file.data ?? {});
  if (isObject(data) && data.version === '1') data.version = 1;
  const count = writtenChecks(data).length;
  if (count > LIMITS.checks) {
    const message = `${source.name} has ${count} checks, which is over the limit of ${LIMITS.checks}.`;
    throw new GstackError('limit', message, { fix: 'Join some of them into one command.' });
  }

  const { value, problems } = parseWithProblems(policySchema, data);
  problems.push(...referenceProblems(data, [...builtInRoles(), ...Object.keys(source.roles)]));
  if (!value || problems.length > 0)
    throw invalid(
      source,
      problems.map((problem) => file.locate(problem)),
    );
  const policy = assemble(value);
  const used = policy.checks.flatMap((check) => (check.kind === 'role' ? [check.role] : []));
  return { ...policy, roles: roleHeaders(source.roles, used) };
}

function invalid({ name }: PolicySource, located: Located[]): GstackError {
  return new GstackError('policy', `The policy cannot be used.\n${listLocated(name, located)}`, {
    fix: `Correct ${name} at the places above.`,
  });
}

function withoutAnchorKeys(data: unknown): unknown {
  return isObject(data)
    ? Object.fromEntries(Object.entries(data).filter(([key]) => !key.startsWith('x-')))
    : data;
}

function assemble({
  version: _version,
  trunk,
  stages,
  gates,
  ...rest
}: WrittenPolicy): Omit<Policy, 'roles'> {
  const checks = Object.entries(stages ?? {}).flatMap(([stage, members]) =>
    Object.entries(members ?? {}).map(([id, written]) => toCheck(id, stage, written, rest.app)),
  );
  const declared = GATES.filter((name) => gates?.[name] !== undefined);
  return {
    ...rest,
    trunks: trunk?.length ? trunk : NO_POLICY.trunks,
    stages: Object.keys(stages ?? {}),
    checks,
    gates: Object.fromEntries(
      declared.map((name) => [name, toRequirements(gates?.[name]?.require ?? [], checks)]),
    ),
    waivable: gates?.merge?.waivable ?? [],
    deployCommands: gates?.deploy?.commands ?? [],
  };
}

function toCheck(
  id: string,
  stage: string,
  written: z.output<typeof checkSchema>,
  app: Policy['app'],
): Check {
  const kind =
    'uses' in written ? written.uses : (['run', 'script', 'role'] as const).find((key) => key in written);
  const check = { ...written, kind, id, stage, definition: definitionOf(id, written) } as Check;
  // What a check writes is not what it depends on. A pattern could take in sources too.
  if ('report' in check && check.report)
    check.ignore = [...(check.ignore ?? []), ...check.report.filter((path) => !path.includes('*'))];
  if (check.kind === 'script') {
    check.script = posix.normalize(check.script);
    check.paths &&= [...check.paths, check.script];
  }
  if (check.kind === 'qa' || check.kind === 'benchmark') {
    check.definition = definitionOf(id, { ...written, app });
    check.paths &&= [...check.paths, `${FLOWS_FOLDER}/**`];
  }
  return check;
}

function toRequirements(entries: Entries, checks: Check[]): Requirement[] {
  const ids = checks.map(({ id }) => id);
  return entries.flatMap((entry): Requirement[] => {
    if (typeof entry === 'string') return [{ check: entry, warn: false }];
    if ('assert' in entry) {
      return [
        {
          assert: describePredicate(entry.assert, ids),
          message: entry.message ?? `Not true: ${entry.assert}`,
        },
      ];
    }
    const when = entry.when ? describePredicate(entry.when, ids) : undefined;
    const named =
      'check' in entry
        ? [entry.check]
        : checks.filter(({ stage }) => stage === entry.stage).map(({ id }) => id);
    return named.map((check) => ({ check, when, warn: entry.warn ?? false }));
  });
}
