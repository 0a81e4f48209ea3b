import { sandboxIsOn } from '../launch.ts';

const NO_BACKGROUND_NETWORK = [
  '--disable-background-networking',
  '--disable-breakpad',
  '--disable-client-side-phishing-detection',
  '--disable-component-extensions-with-background-pages',
  '--disable-component-update',
  '--disable-default-apps',
  '--disable-domain-reliability',
  '--disable-extensions',
  '--disable-field-trial-config',
  '--disable-sync',
  '--metrics-recording-only',
  '--no-pings',
];

const NO_PROMPTS = [
  '--no-first-run',
  '--no-default-browser-check',
  '--disable-hang-monitor',
  '--disable-popup-blocking',
  '--disable-prompt-on-repost',
  '--disable-search-engine-choice-screen',
  '--password-store=basic',
  '--use-mock-keychain',
];

// A tab behaves the same in front or behind, and going back loads a new document, as Playwright assumes.
const PREDICTABLE = [
  '--allow-pre-commit-input',
  '--disable-back-forward-cache',
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-dev-shm-usage',
  '--disable-ipc-flooding-protection',
  '--disable-renderer-backgrounding',
  '--enable-features=CDPScreenshotNewSurface,SkipListAccountsWithoutGaiaCookies',
  '--enable-unsafe-swiftshader',
  '--force-color-profile=srgb',
];

const FEATURES_OFF = [
  'AimEnabled',
  'AutofillServerCommunication',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  // It holds a page's timers back until the next frame, which each action would then wait for.
  'DeferRendererTasksAfterInput',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'ThirdPartyStoragePartitioning',
  'Translate',
];

// Without the last, pages take a machine with no mouse for a touch screen.
const HEADLESS = [
  '--headless',
  '--hide-scrollbars',
  '--mute-audio',
  '--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
];

export function switches({ profile, headed }: { profile: string; headed: boolean }): string[] {
  return [
    ...NO_BACKGROUND_NETWORK,
    ...NO_PROMPTS,
    ...PREDICTABLE,
    `--disable-features=${FEATURES_OFF.join()}`,
    ...(headed ? [] : HEADLESS),
    ...(sandboxIsOn() ? [] : ['--no-sandbox']),
    `--user-data-dir=${profile}`,
    // A pipe, unlike a port, is open to nobody else, and the browser exits when it closes.
    '--remote-debugging-pipe',
  ];
}
