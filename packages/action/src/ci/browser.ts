import { findBrowser, playwrightProgram } from '@gstack/browser';
import { type Check, GstackError, packageFile, runProcess } from '@gstack/core';

const INSTALL_TIMEOUT_MS = 600_000;

/** Most runners have Chrome. On the others, a check that needs a browser gets Playwright's. */
export async function provideBrowser(checks: Check[]): Promise<void> {
  if (!checks.some(({ kind }) => kind === 'qa' || kind === 'benchmark')) return;
  if (await findBrowser().catch(() => undefined)) return;
  const { exitCode, output } = await runProcess(
    [process.execPath, playwrightProgram(), 'install', '--with-deps', '--no-shell', 'chromium'],
    { cwd: packageFile(), timeoutMs: INSTALL_TIMEOUT_MS },
  );
  if (exitCode === 0) return;
  throw new GstackError(
    'tool',
    `This runner has no browser, and installing one failed.\n${output.slice(-1000)}`,
    {
      fix: 'Install Chrome or Chromium in an earlier step.',
    },
  );
}
