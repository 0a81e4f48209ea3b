import type { Alert, CanaryReport } from '@gstack/browser';
import { formatDuration, plural, printable } from '@gstack/core';
import { bold, dim, green, red, yellow } from './style.ts';

export function alertLine({ page, message, kind }: Alert): string {
  return printable(`${page}: ${message} [${kind}]`);
}

export function canaryText(report: CanaryReport): string {
  const { alerts, transient, rounds, healthy, interrupted } = report;
  const pages = report.pages.map(({ path, baselineMs, loadMs }) => {
    const last = loadMs.at(-1);
    const before = baselineMs === undefined ? '' : dim(` (${formatDuration(baselineMs)} before)`);
    return `  ${printable(path)}  ${typeof last === 'number' ? formatDuration(last) : 'did not load'}${before}`;
  });
  const verdict =
    alerts.length > 0
      ? red(plural(alerts.length, 'alert'))
      : healthy
        ? green('Healthy')
        : yellow('No alert so far');
  return [
    ...pages,
    ...alerts.map((alert) => `${red('Alert')} ${alertLine(alert)}`),
    ...transient.map((each) => dim(`Seen in round ${each.round}, not confirmed: ${alertLine(each)}`)),
    `${bold(verdict)}: ${report.url}, ${interrupted ? 'stopped after ' : ''}${plural(rounds, 'round')}.`,
  ].join('\n');
}
