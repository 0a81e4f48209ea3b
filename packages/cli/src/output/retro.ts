import { formatDuration, plural, printable } from '@gstack/core';
import { DAY_MS, type PeriodFigures, type Retro, type Trend } from '@gstack/sprint';
import { columns } from './columns.ts';
import { bold, dim, yellow } from './style.ts';

const PEOPLE_SHOWN = 20;

/** A heading row and its rows. The terminal and the report show the same tables. */
export interface RetroTable {
  title: string;
  headings: string[];
  rows: (string | number)[][];
}

export function retroText(retro: Retro): string {
  const tables = retroTables(retro).map(({ title, headings, rows }) => {
    const [head = '', ...lines] = columns([headings, ...rows]);
    return [bold(title), dim(head), ...lines].join('\n');
  });
  const title = bold(`Retro, ${minuteOf(retro.since)} to ${minuteOf(retro.until)}`);
  return [title, ...tables, ...retro.notes.map((each) => yellow(printable(each)))].join('\n\n');
}

export function minuteOf(time: string): string {
  return `${time.slice(0, 16).replace('T', ' ')} UTC`;
}

export function retroTables(retro: Retro): RetroTable[] {
  const { people, hotSpots, caught, waivers, slowest, trends } = retro;
  const others = people.length - PEOPLE_SHOWN;
  const tables: RetroTable[] = [
    {
      title: 'Totals',
      headings: ['Figure', 'This period', 'The one before', 'Change'],
      rows: totalRows(retro),
    },
    {
      title: others > 0 ? `People (--json lists ${others} more)` : 'People',
      headings: ['Name', 'Commits', 'Added', 'Removed', 'Streak', 'With an agent', 'Fixes'],
      rows: people
        .slice(0, PEOPLE_SHOWN)
        .map(({ name, commits, added, removed, streak, agentShare, fixShare }) => [
          ...[name, commits, added, removed],
          ...[plural(streak, 'day'), `${agentShare}%`, `${fixShare}%`],
        ]),
    },
    {
      title: 'Hot spots',
      headings: ['File', 'Commits', 'Fixes', 'Lines'],
      rows: hotSpots.map(({ path, commits, fixes, lines }) => [path, commits, fixes, lines]),
    },
    { title: 'Tests and coverage, on this machine', headings: TREND_HEADINGS, rows: trends.map(trendRow) },
    {
      title: 'What the gates caught, on this machine',
      headings: ['Gate', 'Check', 'Failures', 'Findings', 'Latest'],
      rows: caught.map(({ gate = 'none', check, failures, findings, latest = '' }) => [
        ...[gate, check, failures, findings],
        latest.slice(0, 80),
      ]),
    },
    {
      title: 'Waivers',
      headings: ['Check', 'Given', 'Until', 'Reason'],
      rows: waivers.map(({ check, time, expires, reason }) => [
        check,
        time.slice(0, 10),
        expires.slice(0, 10),
        reason,
      ]),
    },
    {
      title: 'Slowest checks, on this machine',
      headings: ['Check', 'Runs', 'Median', 'In all'],
      rows: slowest.map(({ check, runs, medianMs, totalMs }) => [check, runs, span(medianMs), span(totalMs)]),
    },
  ];
  return tables.filter(({ rows }) => rows.length > 0);
}

export const TREND_HEADINGS = ['Check', 'Metric', 'First', 'Latest', 'Change'];

export function trendRow({ check, metric, points }: Trend): (string | number)[] {
  const [first = 0, last = 0] = [points[0]?.value, points.at(-1)?.value];
  const unit = metric === 'coverage' ? '%' : '';
  return [check, metric, `${first}${unit}`, `${last}${unit}`, signed(last - first)];
}

function totalRows(retro: Retro): (string | number)[][] {
  const row = (
    label: string,
    read: (figures: PeriodFigures) => number | undefined,
    show: (value: number) => string = String,
  ) => {
    const [now, before] = [read(retro), read(retro.previous)];
    const cell = (value: number | undefined) => (value === undefined ? '-' : show(value));
    const change = now === undefined || before === undefined ? '' : signed(now - before, show);
    return [label, cell(now), cell(before), change.replace('%', ' points')];
  };
  // A period with no work has no shares to compare with.
  const share = (value: number) => `${value}%`;
  return [
    row('Commits', ({ commits }) => commits),
    row('Merges', ({ merges }) => merges),
    row('People', ({ people }) => people.length),
    row('Lines added', ({ added }) => added),
    row('Lines removed', ({ removed }) => removed),
    row('Added lines in tests', ({ added, testShare }) => (added > 0 ? testShare : undefined), share),
    row('Fixes', ({ commits, fixShare }) => (commits > 0 ? fixShare : undefined), share),
    row('With an agent', ({ commits, agentShare }) => (commits > 0 ? agentShare : undefined), share),
    row('Time to merge, median', ({ timeToMerge }) => timeToMerge?.median, span),
    row('Time to merge, 25th percentile', ({ timeToMerge }) => timeToMerge?.p25, span),
    row('Time to merge, 75th percentile', ({ timeToMerge }) => timeToMerge?.p75, span),
    row('Waivers', ({ waivers }) => waivers.length),
  ].filter(([, now, before]) => now !== '-' || before !== '-');
}

function signed(difference: number, show: (value: number) => string = String): string {
  const size = Math.round(Math.abs(difference) * 100) / 100;
  return size === 0 ? 'none' : `${difference > 0 ? '+' : '-'}${show(size)}`;
}

function span(ms: number): string {
  if (ms >= 2 * DAY_MS) return `${(ms / DAY_MS).toFixed(1)} days`;
  return ms >= DAY_MS / 12 ? `${((24 * ms) / DAY_MS).toFixed(1)} h` : formatDuration(ms);
}
