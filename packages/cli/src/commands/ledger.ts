import { basename } from 'node:path';
import {
  allEntries,
  type Entry,
  GstackError,
  type LedgerRecord,
  listSome,
  openRepo,
  parseDuration,
  plural,
  printable,
  prunableRecords,
  RECORD_SUFFIX,
  removeRecords,
} from '@gstack/core';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { cyan, dim, red } from '../output/style.ts';
import { report } from '../output/terminal.ts';
import { JSON_OPTION, openProject } from '../project.ts';
import { verifyRange } from '../verify-range.ts';

interface Json {
  json?: boolean;
}

export function define(command: Command): void {
  describe(command, 'Read, verify and prune the records.', 'gstack ledger log');
  describe(command.command('log'), 'List the records, newest first.', 'gstack ledger log --check review')
    .option('--check <id>', "only this check's")
    .option('-n, --limit <count>', 'how many', countFrom, 50)
    .option(...JSON_OPTION)
    .action(log);
  describe(command.command('show'), 'Print one record.', 'gstack ledger show 3fa81c07d2e4')
    .argument('<record>', 'its path, or any part of its name')
    .option(...JSON_OPTION)
    .action(show);
  describe(
    command.command('verify'),
    'Check the signature and the signer of every record; with a range, also the evidence of each commit.',
    'gstack ledger verify',
    'gstack ledger verify v1.2.0..main',
  )
    .argument('[range]', 'judge these commits, each under the policy and the signers of its time')
    .option('--github', 'with a range, ask GitHub about each commit that the ledger has no evidence for')
    .option(...JSON_OPTION)
    .action((range: string | undefined, options: Json & { github?: boolean }) =>
      range === undefined ? verify(options) : verifyRange(range, options),
    );
  describe(
    command.command('prune'),
    'Remove old records that have reached the trunk. History keeps them.',
    'gstack ledger prune --dry-run',
  )
    .option('--older-than <time>', 'keep newer records', '30d')
    .option('--dry-run', 'only count them')
    .option(...JSON_OPTION)
    .action(prune);
}

function countFrom(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new GstackError('usage', `"${text}" is not a count.`, {
    fix: 'Give --limit a whole number, such as 20.',
  });
}

function described(entry: Entry) {
  const verification = entry.verify();
  const standing = verification.trusted
    ? { signer: verification.principal ?? 'this machine' }
    : { problem: verification.why };
  return {
    ...entry.record,
    id: basename(entry.path, RECORD_SUFFIX),
    path: entry.path,
    trusted: verification.trusted,
    ...standing,
  };
}

function gistOf(record: LedgerRecord): string {
  if (record.type === 'waiver') return record.reason;
  return record.type === 'review'
    ? `${plural(record.steps.length, 'file')}, ${record.how}: ${record.summary}`
    : (record.summary ?? '');
}

async function log(options: Json & { check?: string; limit: number }): Promise<void> {
  const all = await allEntries(openRepo());
  const entries = all
    .filter(({ record }) => !options.check || record?.check === options.check)
    .slice(0, options.limit);
  const lineOf = (entry: Entry) => {
    const { record } = entry;
    const fault = entry.fault();
    if (!record || fault) return red(printable(fault ?? ''));
    const line = `${record.time.slice(0, 16).replace('T', ' ')}  ${record.check} ${record.result}  ${gistOf(record).slice(0, 80)}`;
    return `${printable(line).trimEnd()}  ${dim(basename(entry.path, RECORD_SUFFIX))}`;
  };
  report(
    options,
    { records: entries.map(described) },
    () => entries.map(lineOf).join('\n') || 'There are no records.',
  );
}

async function show(name: string, options: Json): Promise<void> {
  const repo = openRepo();
  const matching = (await allEntries(repo)).filter(({ path }) => basename(path).includes(basename(name)));
  const [entry] = matching;
  if (!entry || matching.length > 1) {
    const cause = entry
      ? `More than one record matches: ${listSome(matching.map(({ path }) => basename(path)))}`
      : `No record matches "${name}".`;
    throw new GstackError('usage', cause, { fix: repo.command('ledger log') });
  }
  const fields = Object.entries(described(entry)).filter(([, value]) => value !== undefined);
  const lines = fields.flatMap(([key, value]) =>
    [value]
      .flat()
      .map((item) => printable(`${key.padEnd(11)}${typeof item === 'string' ? item : JSON.stringify(item)}`)),
  );
  report(options, described(entry), () => lines.join('\n'));
  process.exitCode = entry.fault() ? 1 : 0;
}

async function verify(options: Json & { github?: boolean }): Promise<void> {
  if (options.github)
    throw new GstackError('usage', '--github needs a range.', { fix: 'Give one, such as v1.2.0..main.' });
  const entries = await allEntries(openRepo());
  const problems = entries.flatMap((entry) =>
    entry.fault() ? [{ path: entry.path, problem: entry.fault() ?? '' }] : [],
  );
  report(options, { valid: problems.length === 0, records: entries.length, problems }, () =>
    [
      ...problems.map(({ problem }) => red(printable(problem))),
      `${entries.length - problems.length} of ${plural(entries.length, 'record')} verified.`,
    ].join('\n'),
  );
  process.exitCode = problems.length === 0 ? 0 : 1;
}

async function prune(options: Json & { olderThan: string; dryRun?: boolean }): Promise<void> {
  const age = parseDuration(options.olderThan);
  if (age === undefined)
    throw new GstackError('usage', `"${options.olderThan}" is not a time.`, {
      fix: 'Give one with its unit, such as 30d.',
    });
  const { repo, policy } = await openProject();
  const pruned = await prunableRecords(repo, policy, age);
  if (!options.dryRun) removeRecords(repo, pruned);
  report(options, { pruned }, () => {
    if (options.dryRun || pruned.length === 0) return `${plural(pruned.length, 'record')} can be pruned.`;
    // git would take a removed record and an added one for a rename, and two branches would conflict over it.
    return `Removed ${plural(pruned.length, 'record')}. Commit that by itself: ${cyan("git commit -m 'chore: prune gstack records'")}`;
  });
}
