import { existsSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { FLOWS_FOLDER, GstackError, plural, shellQuote, writeAtomic } from '@gstack/core';
import { literal, passwordVariable, Recording } from '../flow/recording.ts';
import { FLOW_SUFFIX } from '../flow/replay.ts';
import { type Answer, type Call, failed } from '../session/call.ts';
import { usageError } from '../table/parse.ts';

export async function record(call: Call): Promise<Answer> {
  return call.args[0] === 'start' ? start(call) : stop(call);
}

async function start({ session, tab, args }: Call): Promise<Answer> {
  if (session.setup.recording)
    throw failed('A recording is running already.', 'gstack browse record stop NAME');
  const recording = new Recording(tab.number, args[1]);
  const { width, height } = session.setup.carried.viewport;
  if (width !== 1280 || height !== 720)
    recording.lines.push(`await page.setViewportSize({ width: ${width}, height: ${height} });`);
  if (tab.watch.url !== 'about:blank')
    recording.lines.push(`await page.goto(${recording.urlCode(tab.watch.url)});`);
  session.setup.recording = recording;
  const hasCookies = (await session.context.cookies()).length > 0;
  const warning = hasCookies ? ' The test will start with no cookies, so record the login too.' : '';
  return { message: `Recording. "is" and "wait" become assertions.${warning}` };
}

async function stop(call: Call): Promise<Answer> {
  const { setup, chrome } = call.session;
  const { recording } = setup;
  if (!recording)
    throw failed('Nothing is being recorded.', 'Run gstack browse record start, then take the steps.');
  if (recording.lines.length === 0) {
    setup.recording = undefined;
    return { message: 'No step was taken, so no test was written.' };
  }
  const name = call.args[1] ?? recording.name ?? '';
  const isFlow = /^\w[\w-]*$/.test(name);
  if (!isFlow && !/\.m?[jt]s$/.test(name))
    throw usageError(
      'Give the test a name, such as checkout, or a .js or .ts file. Recording goes on.',
      'record',
    );
  const folder = join(call.root, FLOWS_FOLDER);
  const path = isFlow ? join(folder, name + FLOW_SUFFIX) : resolve(call.cwd, name);
  if (existsSync(path))
    throw new GstackError('input', `${path} exists. Recording goes on.`, {
      fix: 'Choose another name, or delete that file.',
    });

  const library = existsSync(join(call.root, 'node_modules/@playwright/test'))
    ? '@playwright/test'
    : 'playwright/test';
  writeAtomic(path, recording.source(basename(name).replace(/\..*/, ''), library));
  const config = join(folder, 'playwright.config.mjs');
  if (isFlow && !existsSync(config)) writeAtomic(config, configSource(chrome.program));
  setup.recording = undefined;

  const variables = recording.passwords.map((_, at) => `${passwordVariable(at)}=... `).join('');
  const where = isFlow
    ? `-c ${shellQuote(relative(call.cwd, folder) || '.')} ${name}${FLOW_SUFFIX}`
    : shellQuote(name);
  const omitted =
    recording.omitted.size > 0 ? `\nNot in the test: ${[...recording.omitted].join(', ')}.` : '';
  const run = `${variables}npx playwright test ${where}`;
  return {
    message: `Saved ${plural(recording.lines.length, 'step')} to ${path}\nRun it: ${run}${omitted}`,
    data: { path },
  };
}

function configSource(program: string): string {
  return `import { existsSync } from 'node:fs';

// Where neither is there, Playwright uses its own browser.
const executablePath = [process.env.BROWSER_PATH, ${literal(program)}].find((path) => path && existsSync(path));

export default {
  testMatch: '*${FLOW_SUFFIX}',
  outputDir: '../browse/test-results',
  use: { launchOptions: { executablePath } },
};
`;
}
