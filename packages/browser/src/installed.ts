import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';

// The headless shell comes first: it starts in half the time and takes half the memory.
const SHELLS = ['chrome-headless-shell', 'chromium-headless-shell'];
const BROWSERS = [
  'google-chrome-stable',
  'google-chrome',
  'chromium',
  'chromium-browser',
  'microsoft-edge-stable',
  'microsoft-edge',
];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const WINDOWS_APPS = [
  'Google/Chrome/Application/chrome.exe',
  'Chromium/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

export function isShell(program: string): boolean {
  return /headless.shell/.test(program);
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The best browser that the machine already has. A headless shell cannot show a window. */
export function installedBrowser({ headed = false } = {}): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const names = headed ? BROWSERS : [...SHELLS, ...BROWSERS];
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return [...onPath, ...usualPlaces()].find(isProgram);
}

function usualPlaces(): string[] {
  if (process.platform === 'darwin') {
    const folders = ['/Applications', `${process.env.HOME}/Applications`];
    return MAC_APPS.flatMap((app) => folders.map((folder) => `${folder}/${app}.app/Contents/MacOS/${app}`));
  }
  const { LOCALAPPDATA, PROGRAMFILES, 'PROGRAMFILES(X86)': older } = process.env;
  const folders = [LOCALAPPDATA, PROGRAMFILES, older].filter((folder) => folder !== undefined);
  return WINDOWS_APPS.flatMap((app) => folders.map((folder) => join(folder, app)));
}
