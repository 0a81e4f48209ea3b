// Installs a browser for the tests when the machine has none.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { systemBrowser } from '../test/support/browser-program.js';
import { apt } from './system-packages.mjs';

async function installBrowser() {
  const { chromium } = await import('playwright');
  if (existsSync(chromium.executablePath())) return;
  const playwright = join(import.meta.dirname, '../node_modules/playwright/cli.js');
  const download = [playwright, 'install', '--with-deps', '--no-shell', 'chromium'];
  // Debian's package comes from the mirror that the machine already uses; Ubuntu's is only a snap.
  if (spawnSync('grep', ['-qx', 'ID=debian', '/etc/os-release']).status === 0) {
    apt('update');
    apt('install', '-y', 'chromium', 'chromium-headless-shell');
  } else {
    execFileSync(process.execPath, download, { stdio: 'inherit' });
  }
}

if (!systemBrowser()) await installBrowser();
