import { posix } from 'node:path';
import { isObject } from '../digest.ts';
import { BUILT_IN_REVIEWERS } from '../settings/reviewer-names.ts';
import { suggest } from '../text.ts';
import { predicateFaults } from './predicate-check.ts';
import type { Problem } from './problems.ts';

type Path = PropertyKey[];

export interface WrittenCheck {
  id: string;
  path: Path;
  body: Record<string, unknown>;
}

const NAME = /^[A-Za-z0-9][\w-]{0,63}$/;

// These read the data as it was written, valid or not, so that every problem is reported in one go.
const fieldsOf = (value: unknown) => (isObject(value) ? value : {});

function itemsOf(value: unknown, path: Path): [unknown, Path][] {
  return Array.isArray(value) ? value.map((item, at) => [item, [...path, at]]) : [[value, path]];
}

export function writtenChecks(data: unknown): WrittenCheck[] {
  return Object.entries(fieldsOf(fieldsOf(data).stages)).flatMap(([stage, checks]) =>
    Object.entries(fieldsOf(checks)).map(([id, body]) => ({
      id,
      path: ['stages', stage, id],
      body: fieldsOf(body),
    })),
  );
}

/** Names that lead nowhere, cycles, and predicates that cannot work. */
export function referenceProblems(data: unknown, roles: string[]): Problem[] {
  const checks = writtenChecks(data);
  const known = {
    check: checks.map(({ id }) => id),
    stage: Object.keys(fieldsOf(fieldsOf(data).stages)),
    role: roles,
    reviewer: [...BUILT_IN_REVIEWERS, ...Object.keys(fieldsOf(fieldsOf(data).reviewers))],
  };
  const problems: Problem[] = [];
  const expect = (kind: keyof typeof known, name: unknown, path: Path) => {
    if (typeof name !== 'string' || known[kind].includes(name)) return;
    problems.push({
      path,
      message: `names the ${kind} "${name}", which does not exist. ${suggest(name, known[kind])}`,
    });
  };

  for (const { path, body } of checks) {
    expect('role', body.role, [...path, 'role']);
    for (const key of ['reviewer', 'secondOpinion'])
      for (const [name, at] of itemsOf(body[key], [...path, key])) expect('reviewer', name, at);
    for (const [need, at] of itemsOf(body.needs, [...path, 'needs'])) expect('check', need, at);
  }
  for (const [name, gate] of Object.entries(fieldsOf(fieldsOf(data).gates))) {
    const { require, waivable } = fieldsOf(gate);
    for (const [id, at] of itemsOf(waivable, ['gates', name, 'waivable'])) expect('check', id, at);
    for (const [entry, at] of itemsOf(require, ['gates', name, 'require'])) {
      expect('check', entry, at);
      for (const key of ['check', 'stage'] as const) expect(key, fieldsOf(entry)[key], [...at, key]);
      for (const key of ['when', 'assert']) {
        const source = fieldsOf(entry)[key];
        const faults = typeof source === 'string' && source ? predicateFaults(source, known.check) : [];
        problems.push(...faults.map((message) => ({ path: [...at, key], message })));
      }
    }
  }
  return [
    ...problems,
    ...nameProblems(checks),
    ...pathProblems(data, checks),
    ...cycleProblems(checks),
    ...appProblems(data, checks),
  ];
}

function appProblems(data: unknown, checks: WrittenCheck[]): Problem[] {
  const { app } = fieldsOf(data);
  if (app !== undefined && !('url' in fieldsOf(app))) return [];
  const message = 'needs an app that it can serve itself: give "app" a "start" command or a "static" folder.';
  const opensApp = ({ body }: WrittenCheck) => body.uses === 'qa' || body.uses === 'benchmark';
  return checks.filter(opensApp).map(({ path }) => ({ path: [...path, 'uses'], message }));
}

function nameProblems(checks: WrittenCheck[]): Problem[] {
  return checks.flatMap(({ id, path }) => {
    const first = checks.find((other) => other.id === id);
    if (first && first.path !== path) {
      return [
        {
          path,
          atKey: true,
          message: `is also in the stage "${String(first.path[1])}". Rename one of them.`,
        },
      ];
    }
    return NAME.test(id)
      ? []
      : [{ path, atKey: true, message: 'must be named with up to 64 letters, digits, - and _.' }];
  });
}

function pathProblems(data: unknown, checks: WrittenCheck[]): Problem[] {
  const files = [
    ...itemsOf(fieldsOf(data).link, ['link']),
    ...checks.flatMap(({ path, body }) =>
      ['script', 'report'].flatMap((key) => itemsOf(body[key], [...path, key])),
    ),
  ];
  const globs = checks.flatMap(({ path, body }) =>
    ['paths', 'ignore'].flatMap((key) => itemsOf(body[key], [...path, key])),
  );
  const where = (items: [unknown, Path][], test: (text: string) => boolean, message: string) =>
    items.flatMap(([value, path]) => (typeof value === 'string' && test(value) ? [{ path, message }] : []));
  return [
    ...where(
      files,
      (file) => /^(\/|[a-z]:\/|\.\.(\/|$))/i.test(posix.normalize(file.replaceAll('\\', '/'))),
      'must be a path inside the repository.',
    ),
    ...where(
      globs,
      (glob) => glob.startsWith('!'),
      'cannot start with "!". List what to leave out under ignore.',
    ),
    ...where(globs, (glob) => /\\[\w*]/.test(glob), 'must use / between folders.'),
  ];
}

function cycleProblems(checks: WrittenCheck[]): Problem[] {
  const byId = new Map(checks.map((check) => [check.id, check]));
  const done = new Set<WrittenCheck>();
  const visit = (check: WrittenCheck | undefined, trail: string[]): Problem[] => {
    if (!check || done.has(check)) return [];
    if (trail.includes(check.id)) {
      const cycle = [...trail.slice(trail.indexOf(check.id)), check.id].join(' -> ');
      return [
        { path: [...check.path, 'needs'], message: `makes a cycle: ${cycle}. Remove one of these needs.` },
      ];
    }
    const found = [check.body.needs]
      .flat()
      .flatMap((need) => visit(byId.get(need as string), [...trail, check.id]));
    done.add(check);
    return found;
  };
  return checks.flatMap((check) => visit(check, []));
}
