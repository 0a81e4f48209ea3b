import { existsSync, readdirSync, statSync } from 'node:fs';
import { isAbsolute, join, posix, relative, sep } from 'node:path';
import {
  decode,
  GstackError,
  isInside,
  matchesAny,
  messageOf,
  printable,
  readLimited,
  remembered,
  unlessMissing,
} from '@gstack/core';
import { readJunit, type TestCounts } from './junit.ts';
import { type LineCoverage, readLcov } from './lcov.ts';
import { type Ranged, readSarif } from './sarif.ts';

const LARGEST_REPORT = 256 * 1024 * 1024;

export interface Reports {
  /** The names in `report:` under which nothing was written. */
  missing: string[];
  coverage?: LineCoverage;
  counts?: TestCounts;
  failures: Ranged[];
  results?: Ranged[];
}

interface Report {
  folder: string;
  path: string;
  /** The files of the change. */
  changed: string[];
}

/** Call it before the command runs, and what it gives afterwards. A report left by an earlier run does not count. */
export function awaitReports(folder: string, names: string[], changed: string[]): () => Reports {
  const stampOf = (path: string) => statSync(join(folder, path), { bigint: true }).ctimeNs;
  const before = new Map(
    names.flatMap((name) => filesCalled(folder, name)).map((path) => [path, stampOf(path)]),
  );
  return () => {
    const written = names.map((name) =>
      filesCalled(folder, name).filter((path) => before.get(path) !== stampOf(path)),
    );
    const reports: Reports = { missing: names.filter((_, at) => written[at]?.length === 0), failures: [] };
    for (const path of new Set(written.flat())) readInto(reports, { folder, path, changed });
    return reports;
  };
}

function filesCalled(folder: string, name: string): string[] {
  const isFile = (path: string) => statSync(join(folder, path), { throwIfNoEntry: false })?.isFile();
  if (!name.includes('*')) return isFile(name) ? [name] : [];
  const top = posix.dirname(`${name.split('*')[0]}x`);
  const recursive = name.slice(name.indexOf('*')).includes('/');
  const listed = unlessMissing(() => readdirSync(join(folder, top), { recursive, encoding: 'utf8' })) ?? [];
  return listed
    .map((path) => posix.join(top, path.replaceAll(sep, '/')))
    .filter(matchesAny([name]))
    .filter(isFile);
}

function readInto(reports: Reports, report: Report): void {
  const { folder, path } = report;
  const text = decode(readLimited(join(folder, path), LARGEST_REPORT, path)).trimStart();
  const located = new Map<string, string>();
  const locate = (written: string) => remembered(located, written, () => locateFile(report, written));
  try {
    if (text.startsWith('{')) reports.results = [...(reports.results ?? []), ...readSarif(text, locate)];
    else if (text.startsWith('<')) {
      const { findings, ...counts } = readJunit(text, locate);
      for (const key of Object.keys(counts) as (keyof TestCounts)[])
        counts[key] += reports.counts?.[key] ?? 0;
      reports.counts = counts;
      reports.failures = [...reports.failures, ...findings];
    } else if (/^SF:/m.test(text) && /^DA:/m.test(text) && text.trimEnd().endsWith('end_of_record')) {
      reports.coverage ??= new Map();
      readLcov(text, locate, reports.coverage);
    } else throw new Error(text ? 'It is none of them, or is cut short.' : 'It is empty.');
  } catch (cause) {
    const why = printable(messageOf(cause).split('\n')[0] ?? '').slice(0, 200);
    throw new GstackError('input', `${path} cannot be read as SARIF, JUnit or lcov. ${why}`, {
      fix: 'Have the command write one of these formats, or correct report: in gstack.yml.',
      cause,
    });
  }
}

/** A tool names files from where it ran, which may be a package's folder or a container. */
function locateFile({ folder, path: report, changed }: Report, written: string): string {
  if (isAbsolute(written) && isInside(folder, written)) return relative(folder, written).replaceAll(sep, '/');
  const path = written.replaceAll('\\', '/');
  const [above, parts] = [posix.dirname(report).split('/'), path.split('/')];
  const exists = (each: string) => existsSync(join(folder, each));
  const nearReport = above.map((_, at) => posix.join(...above.slice(0, above.length - at), path));
  const tails = parts.map((_, at) => posix.join('.', ...parts.slice(at)));
  const plain = posix.normalize(path);
  // A finding that is left without its file would count as outside the change.
  const deeper = () => changed.find((each) => each.endsWith(`/${plain}`));
  return [...nearReport, tails[0] ?? plain].find(exists) ?? deeper() ?? tails.find(exists) ?? plain;
}
