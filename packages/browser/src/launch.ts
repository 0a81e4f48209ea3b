import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { GstackError, loadSettings, messageOf, packageFile, settingsPath, shellQuote } from '@gstack/core';
import type { Browser } from 'playwright';
import { installedBrowser, isProgram, isShell } from './installed.ts';

export interface BrowserChoice {
  /** Needs a browser that can show a window. */
  headed?: boolean;
}

/** The browser named in the settings, else one that is installed, else Playwright's own. */
export async function findBrowser({ headed = false }: BrowserChoice = {}): Promise<string> {
  const { browser: named } = await loadSettings();
  if (named && !isProgram(named)) {
    throw new GstackError('tool', `The browser in your settings, ${named}, is not a program.`, {
      fix: `Correct or remove "browser" in ${settingsPath()}`,
    });
  }
  if (named && !(headed && isShell(named))) return named;
  const installed = installedBrowser({ headed });
  if (installed) return installed;

  const own = (await import('playwright')).chromium.executablePath();
  if (isProgram(own)) return own;
  throw new GstackError('tool', `Found no Chrome, Chromium or Edge, and no browser at ${own}.`, {
    fix: `node ${shellQuote(playwrightProgram())} install --no-shell chromium`,
  });
}

/** Our pinned copy: `npx playwright` could be the project's, which installs another revision. */
export function playwrightProgram(): string {
  const manifest = createRequire(packageFile('package.json')).resolve('playwright/package.json');
  return join(dirname(manifest), 'cli.js');
}

/** Chromium refuses to start its sandbox as root. Anyone else has to turn it off by name. */
export function sandboxIsOn(): boolean {
  return process.getuid?.() !== 0 && process.env.GSTACK_BROWSER_SANDBOX !== 'off';
}

/** Turns what a browser printed as it failed to start into the cause and the fix. */
export function launchFailure(program: string, log: string): GstackError {
  if (/No usable sandbox|sandboxing failed|SUID sandbox|Failed to move to new namespace/i.test(log)) {
    return new GstackError('tool', `${program} could not start its sandbox on this system.`, {
      fix:
        "Install Google Chrome's package or Debian's chromium-sandbox. " +
        'In a container that opens only pages you trust, set GSTACK_BROWSER_SANDBOX=off.',
    });
  }
  if (/Missing X server|XServer|platform failed to initialize/i.test(log)) {
    return new GstackError('tool', 'There is no display to show a window on.', {
      fix: 'Log in with your own browser, export its cookies, and run: gstack browse cookie-import FILE',
    });
  }
  const lastLines = log.trim().split('\n').slice(-5).join('\n');
  return new GstackError('tool', `${program} did not start.\n${lastLines}`.trim(), {
    fix: `Name a working Chrome, Chromium or Edge as "browser" in ${settingsPath()}`,
  });
}

/** A headless browser for one run. Playwright's own switches turn background networking off. */
export async function launchBrowser(): Promise<Browser> {
  const executablePath = await findBrowser();
  const { chromium } = await import('playwright');
  try {
    return await chromium.launch({
      executablePath,
      chromiumSandbox: sandboxIsOn(),
      // The caller decides what Ctrl-C means. The browser ends by itself when our pipe to it closes.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  } catch (error) {
    throw launchFailure(executablePath, messageOf(error));
  }
}
