import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';

const NAMES = ['chromium-headless-shell', 'google-chrome', 'chromium', 'chromium-browser', 'microsoft-edge'];
const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

/** A browser that the machine has on its PATH or among its applications. */
export function systemBrowser() {
  const where = (name) =>
    spawnSync('sh', ['-c', 'command -v "$0"', name], { encoding: 'utf8' }).stdout.trim();
  return [...NAMES, MAC_CHROME].map(where).find(Boolean);
}

/** That, or the one that `npm test` has had Playwright install. */
export function browserProgram() {
  return systemBrowser() ?? createRequire(import.meta.url)('playwright').chromium.executablePath();
}
