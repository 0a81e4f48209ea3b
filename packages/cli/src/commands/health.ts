import { type Health, healthOf } from '@gstack/checks';
import { explainFinding, fixFor, plural } from '@gstack/core';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { columns } from '../output/columns.ts';
import { showProgress } from '../output/progress.ts';
import { TREND_HEADINGS, trendRow } from '../output/retro.ts';
import { bold, cyan, green, red, yellow } from '../output/style.ts';
import { report } from '../output/terminal.ts';
import { JSON_OPTION, openSubject } from '../project.ts';

const FINDINGS_SHOWN = 10;
const ENDINGS = {
  healthy: { code: 0, text: () => green('Healthy: every check above passes.') },
  untested: {
    code: 0,
    text: () => yellow('Untested: nothing fails, but no check in gstack.yml runs tests.'),
  },
  failing: { code: 1, text: () => red('Failing.') },
  unknown: { code: 2, text: () => yellow('Unknown: a check has no result on this content.') },
};

export function define(command: Command): void {
  describe(
    command,
    "Show types, lint, tests, coverage and open findings from the policy's checks, with the trend.",
    'gstack health',
  )
    .option('--no-run', 'run nothing; show only the results that are fresh')
    .option('--force', 'run the checks even if they have passed on this content')
    .option(...JSON_OPTION)
    .action(async (options: { run: boolean; force?: boolean; json?: boolean }) => {
      const health = await healthOf(await openSubject({}), { ...showProgress(), ...options });
      report(options, { healthy: health.status === 'healthy', ...health }, () => healthText(health));
      process.exitCode = ENDINGS[health.status].code;
    });
}

function healthText({ status, checks, findings, trends }: Health): string {
  const rows = (['types', 'lint', 'tests', 'other'] as const).flatMap((area) => {
    const own = checks.filter((check) => check.area === area);
    if (own.length === 0) return area === 'other' ? [] : [[area, '-', 'no check', '', '']];
    return own.map(({ id, state, reason, metrics = {}, history }) => {
      const marks = history.map((result) => (result === 'passed' ? '✓' : '✗')).join('');
      const figures = [
        metrics.tests !== undefined && plural(metrics.tests, 'test'),
        metrics.coverage !== undefined && `${metrics.coverage}% covered`,
        state !== 'passed' && reason,
      ];
      return [area, id, state, marks, figures.filter(Boolean).join(', ')];
    });
  });
  const fix = fixFor({ checks });
  return [
    ...columns([['Area', 'Check', 'Now', 'Latest runs', ''], ...rows]),
    ...(trends.length > 0 ? [bold('Trend'), ...columns([TREND_HEADINGS, ...trends.map(trendRow)])] : []),
    bold(plural(findings.length, 'open finding')),
    ...findings.slice(0, FINDINGS_SHOWN).map((finding) => `  ${explainFinding(finding)}`),
    ENDINGS[status].text(),
    ...(fix ? [`Fix: ${cyan(fix)}`] : []),
  ].join('\n');
}
