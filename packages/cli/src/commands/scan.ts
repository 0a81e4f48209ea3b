import { type ScanResult, type ScanSettings, scanChange, scanPaths, testRules } from '@gstack/checks';
import {
  type CheckOf,
  chosenContext,
  describeBase,
  earlierVersions,
  findRepo,
  GstackError,
  hasPolicy,
  loadPolicy,
  NO_POLICY,
  openRepo,
  plural,
  type Repo,
  type SubjectChoice,
} from '@gstack/core';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { findingLines, scanText } from '../output/scan.ts';
import { report } from '../output/terminal.ts';
import { withSubjectOptions } from '../project.ts';

interface Options extends SubjectChoice {
  testRules?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  describe(
    command,
    'Look for secrets, unsafe code and slips in what the change adds, or in whole files.',
    'gstack scan',
    'gstack scan --staged',
    'gstack scan src server.js',
  )
    .argument('[files...]', 'files or folders to scan whole')
    .option('--test-rules', "hold the built-in rules and the team's to their examples");
  withSubjectOptions(command).action(scan);
}

async function scan(files: string[], options: Options): Promise<void> {
  if (options.testRules) return showRuleTests(options);
  const result = files.length > 0 ? await scanWhole(files, options) : await scanChanged(options);
  report(options, result, () => scanText(result));
  process.exitCode = result.passed ? 0 : 1;
}

async function settingsOf(repo: Repo | undefined) {
  const policy = repo && hasPolicy(repo) ? await loadPolicy(repo) : NO_POLICY;
  const settings: ScanSettings =
    policy.checks.find((check): check is CheckOf<'scan'> => check.kind === 'scan') ?? {};
  return { policy, settings };
}

async function scanWhole(files: string[], { staged, rev, base }: Options): Promise<ScanResult> {
  if (staged || rev || base) {
    throw new GstackError('usage', 'Named files are scanned whole, as they are on disk.', {
      fix: 'Leave out either the files, or --staged, --rev and --base.',
    });
  }
  const repo = findRepo();
  return scanPaths(files, repo, (await settingsOf(repo)).settings);
}

async function scanChanged(choice: SubjectChoice): Promise<ScanResult & { base: string }> {
  const repo = openRepo();
  const { policy, settings } = await settingsOf(repo);
  const context = await chosenContext(repo, policy, choice);
  const result = await scanChange(context, settings, earlierVersions(context, settings));
  return { ...result, base: describeBase(context.base) };
}

async function showRuleTests(options: Options): Promise<void> {
  const { examples, findings } = await testRules(findRepo());
  const passed = findings.length === 0;
  const summary = `gstack: ${plural(examples, 'example')} tried, ${plural(findings.length, 'fault')}.`;
  report(options, { passed, examples, findings }, () => [...findingLines(findings), summary].join('\n'));
  process.exitCode = passed ? 0 : 1;
}
