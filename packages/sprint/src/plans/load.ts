import { posix } from 'node:path';
import { GstackError, isObject, suggest } from '@gstack/core';
import { ContractReader } from './contract.ts';
import { readHeader } from './header.ts';
import { byKey, keyOf, leadingNumber, planKey, planNumbers } from './ids.ts';
import { newPhase, readRoadmap } from './roadmap.ts';
import { HEADER_BYTES, type PlanningFiles } from './source.ts';
import { type Plan, type Planning, type PlanProblem, ROADMAP_FILE } from './types.ts';

const PLAN_FILE = /(^|[/-])PLAN\.md$/;

export function loadPlanning(files: PlanningFiles, headerOf = readHeader): Planning {
  const listed = new Set(files.list('phases'));
  const problems: PlanProblem[] = [];
  const plans = [...listed]
    .filter((path) => PLAN_FILE.test(path))
    .flatMap((path) => {
      const read = readPlan(path, files.start(path), { listed, headerOf });
      problems.push(...read.problems);
      return read.plan ?? [];
    });

  const phases = new Map(readRoadmap(files.read(ROADMAP_FILE) ?? '').map((phase) => [phase.key, phase]));
  for (const path of listed) {
    const number = leadingNumber(phaseFolderOf(path));
    if (!number) continue;
    const phase =
      phases.get(keyOf(number)) ?? newPhase(keyOf(number), phaseFolderOf(path).replace(/^[^-]*-/, ''));
    phases.set(phase.key, phase);
    if (path.endsWith('CONTEXT.md')) phase.contextFile = path;
  }
  return {
    // Of plans with one id, the open one comes last, and is the one that the id means.
    plans: plans.sort((a, b) => byKey(a, b) || Number(b.hasSummary) - Number(a.hasSummary)),
    phases: [...phases.values()].sort(byKey),
    archived: archivedIn(files),
    problems,
  };
}

function phaseFolderOf(path: string): string {
  return path.split('/')[2] ?? '';
}

function archivedIn(files: PlanningFiles): Set<string> {
  const keys = files.list('milestones').flatMap((path) => {
    if (path.endsWith('ROADMAP.md')) return readRoadmap(files.read(path) ?? '').map(({ key }) => key);
    const key = PLAN_FILE.test(path) && planKey(posix.basename(path));
    return key ? [key, ...key.split('-', 1)] : [];
  });
  return new Set(keys);
}

/** The numbers of the plan that a PLAN or SUMMARY file belongs to. A phase's only plan may be called PLAN.md. */
function numbersOf(path: string): [phase: string, plan: string] | undefined {
  const phase = leadingNumber(phaseFolderOf(path));
  const name = posix.basename(path);
  return planNumbers(name) ?? (phase ? [phase, leadingNumber(name) ?? '01'] : undefined);
}

export function readPlan(
  file: string,
  text: string,
  { listed = new Set<string>(), headerOf = readHeader } = {},
): { plan?: Plan; problems: PlanProblem[] } {
  const problems: PlanProblem[] = [];
  const error = (line: number, message: string) => problems.push({ severity: 'error', file, line, message });
  const numbers = numbersOf(file);
  if (!numbers) {
    error(1, 'Its name gives no phase and plan. Name it like phases/04-payments/04-02-PLAN.md.');
    return { problems };
  }
  const summaryFile = file.replace(/PLAN\.md$/, 'SUMMARY.md');
  const header = headerOf(text);
  const fields = isObject(header?.data) ? header.data : {};
  const reader = new ContractReader();
  const plan: Plan = {
    ...reader.read(fields),
    id: numbers.join('-'),
    key: numbers.map(keyOf).join('-'),
    phase: keyOf(numbers[0]),
    file,
    folder: posix.dirname(file),
    summaryFile,
    hasSummary: listed.has(summaryFile),
    lineOf: (...path) => header?.locate({ path, message: '' }).line ?? 1,
  };

  for (const [at, key] of ['phase', 'plan'].entries()) {
    const written = String(fields[key] ?? '');
    const number = (key === 'plan' && planNumbers(written)?.[1]) || leadingNumber(written);
    const differs = number ? keyOf(number) !== keyOf(numbers[at] ?? '') : key === 'plan' && written !== '';
    if (differs)
      reader.problems.push({ path: [key], message: `is ${written}, but the file is named ${plan.id}.` });
  }
  for (const { line, message } of [
    ...(header?.syntaxErrors ?? []),
    ...reader.problems.flatMap((each) => header?.locate(each) ?? []),
  ]) {
    error(line, message);
  }
  if (!isObject(header?.data) && problems.length === 0) {
    const message = `It has no frontmatter: keys and values between two --- lines, within the first ${HEADER_BYTES / 1024} KB.`;
    // Work that is done needs no contract any more.
    problems.push({ severity: plan.hasSummary ? 'warning' : 'error', file, line: 1, message });
  }
  return { plan, problems };
}

export function findPlan({ plans }: Planning, name: string): Plan {
  const plan = plans.findLast(({ key }) => key === planKey(posix.basename(name)));
  if (plan) return plan;
  throw new GstackError('usage', `There is no plan "${name}".`, {
    fix: suggest(
      name,
      plans.map(({ id }) => id),
    ),
  });
}
