import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { compileFunction } from 'node:vm';
import { FLOWS_FOLDER, GstackError, listFolder, messageOf, readText } from '@gstack/core';
import type { Page } from 'playwright';

// Not `.spec.` or `.test.`: the project's own Vitest or Jest would pick those up.
export const FLOW_SUFFIX = '.flow.mjs';

const PLAYWRIGHT_IMPORT = /^import\s*\{[^}]*\}\s*from\s*['"]@?playwright\/test['"];?/m;

type TestBody = (fixtures: object) => Promise<void>;

export type FlowResult =
  { passed: true } | { passed: false; message: string; line: number | undefined; step: string | undefined };

/** The saved flows of the project at `root`, as absolute paths in order of name. */
export function listFlows(root: string): string[] {
  const names = listFolder(join(root, FLOWS_FOLDER)).filter((name) => name.endsWith(FLOW_SUFFIX));
  return names.sort().map((name) => join(root, FLOWS_FOLDER, name));
}

/** Runs the tests of a flow file on the caller's page. A step that fails is a result; a broken file throws. */
export async function replayFlow(
  file: string,
  page: Page,
  options: { baseUrl: string; timeoutMs?: number },
): Promise<FlowResult> {
  const { baseUrl, timeoutMs = 10_000 } = options;
  const source = readText(file);
  if (source === undefined) throw new GstackError('input', `There is no flow at ${file}.`);
  const { expect } = await import('playwright/test');
  const tests = collectTests(file, source, expect.configure({ timeout: timeoutMs }));

  page.setDefaultTimeout(timeoutMs);
  const fixtures = { page: withBaseUrl(page, baseUrl), context: page.context(), baseURL: baseUrl };
  try {
    for (const body of tests) await body(fixtures);
    return { passed: true };
  } catch (error) {
    const line = Number((error as Error).stack?.split(`${file}:`)[1]?.split(':')[0]) || undefined;
    const step = line ? source.split('\n')[line - 1]?.trim() : undefined;
    return { passed: false, message: stripVTControlCharacters(messageOf(error)), line, step };
  }
}

function collectTests(file: string, source: string, expect: unknown): TestBody[] {
  const tests: TestBody[] = [];
  // The caller chooses the browser and the base URL, so `test.use` has nothing to set.
  const test = Object.assign((_title: string, body: TestBody) => tests.push(body), { use() {} });
  const fix = 'A flow may import only `test` and `expect`, and call `test(title, body)`.';
  // Blanked, not removed, so that line numbers stay true.
  const body = source.replace(PLAYWRIGHT_IMPORT, (text) => text.replace(/[^\n]/g, ''));
  try {
    compileFunction(body, ['test', 'expect'], { filename: file })(test, expect);
  } catch (cause) {
    throw new GstackError('input', `${file} is not a flow: ${messageOf(cause)}`, { fix, cause });
  }
  if (tests.length === 0) throw new GstackError('input', `${file} has no test in it.`, { fix });
  return tests;
}

// A context's base URL is fixed when it is made, and this page is the caller's.
function withBaseUrl(page: Page, baseUrl: string): Page {
  const goto: Page['goto'] = (url, options) => page.goto(new URL(url, baseUrl).href, options);
  return new Proxy(page, { get: (target, key) => (key === 'goto' ? goto : Reflect.get(target, key)) });
}
