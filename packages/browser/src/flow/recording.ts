import { relative, sep } from 'node:path';
import { escapeRegExp } from '../regexp.ts';
import { BROWSE_COMMANDS } from '../table/commands.ts';
import type { Step } from '../table/parse.ts';

/** A JavaScript string literal. */
export function literal(text: string): string {
  return `'${JSON.stringify(text)
    .slice(1, -1)
    .replace(/\\.|'/g, (found) => (found === '\\"' ? '"' : found === "'" ? "\\'" : found))}'`;
}

/** A file as a test names it: from the project's top, and with slashes, so that it runs on any system. */
export function pathInTest(root: string, path: string): string {
  return relative(root, path).replaceAll(sep, '/');
}

/** The steps taken so far, as lines of a Playwright test. */
export class Recording {
  readonly lines: string[] = [];
  /** Commands that changed the browser's state and are not in the test, since they may hold secrets. */
  readonly omitted = new Set<string>();
  /** Each has an environment variable in the test. */
  readonly passwords: string[] = [];
  /** The numbers of the tabs that the test will have, in order. */
  readonly tabs: number[];
  private origin: string | undefined;
  private lastStepAt = 0;

  constructor(
    firstTab: number,
    readonly name?: string,
  ) {
    this.tabs = [firstTab];
  }

  add(step: Step, code: string[]): void {
    if (code.length === 0 && BROWSE_COMMANDS[step.name].group === 'State') this.omitted.add(step.name);
    if (code.length === 0) return;
    this.lastStepAt = this.lines.length;
    this.lines.push(...code);
  }

  /** Where an action led to another page, the test waits for that page. */
  addMove(from: string, to: string): void {
    if (placeOf(from) !== placeOf(to)) this.lines.push(`await expect(page).toHaveURL(${urlPattern(to)});`);
  }

  /** A dialog's handler has to be there before the step that opens it. */
  addBeforeLastStep(line: string): void {
    this.lines.splice(this.lastStepAt, 0, line);
  }

  /** The first site is the base URL, which a later run may replace. */
  urlCode(url: string): string {
    const { origin, protocol } = new URL(url);
    if (/^https?:$/.test(protocol)) this.origin ??= origin;
    if (origin !== this.origin) return literal(url);
    const path = literal(url.slice(url.indexOf('/', protocol.length + 2)));
    return this.tabs.length > 1 ? `new URL(${path}, baseURL).href` : path;
  }

  passwordCode(password: string): string {
    if (!this.passwords.includes(password)) this.passwords.push(password);
    return `process.env.${passwordVariable(this.passwords.indexOf(password))}`;
  }

  source(title: string, library: string): string {
    const fixtures = ['page', 'context', 'baseURL'].filter(
      (name) => name === 'page' || this.lines.some((line) => line.includes(name)),
    );
    const needed = this.passwords.map((_, at) => passwordVariable(at));
    const guards = needed.map((name) => `expect(process.env.${name}, 'Set ${name}').toBeDefined();`);
    return [
      `import { expect, test } from '${library}';\n`,
      ...(this.origin ? [`test.use({ baseURL: process.env.BASE_URL ?? ${literal(this.origin)} });\n`] : []),
      `test(${literal(title)}, async ({ ${fixtures.join(', ')} }) => {`,
      ...[...guards, ...this.lines].map((line) => `  ${line}`),
      '});\n',
    ].join('\n');
  }
}

export function passwordVariable(at: number): string {
  return at === 0 ? 'GSTACK_PASSWORD' : `GSTACK_PASSWORD_${at + 1}`;
}

/** The path, or the route of an app that keeps it after `#/`. */
function placeOf(url: string): string {
  const { pathname, hash } = new URL(url);
  return hash.startsWith('#/') ? hash.replace(/\?.*/, '') : pathname;
}

// A part with a digit in it is likely an id, which differs on the next run.
function urlPattern(url: string): string {
  const parts = placeOf(url)
    .split('/')
    .map((part) => (/\d/.test(part) ? '[^/]+' : escapeRegExp(part)));
  return String(new RegExp(`${parts.join('/')}([?#]|$)`));
}
