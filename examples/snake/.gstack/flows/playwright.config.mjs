import { existsSync } from 'node:fs';

// Where neither is there, Playwright uses its own browser.
const executablePath = [process.env.BROWSER_PATH, '/usr/bin/chromium-headless-shell'].find((path) => path && existsSync(path));

export default {
  testMatch: '*.flow.mjs',
  outputDir: '../browse/test-results',
  use: { launchOptions: { executablePath } },
};
