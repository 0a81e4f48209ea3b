// The three programs behind one interface. Each has a folder and a browser of its own.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { browserProgram } from '../../test/support/browser-program.js';
import { CLI } from '../../test/support/sandbox.js';
import { expectCode } from '../harness.mjs';

function tool(name, folder, program, words) {
  const run = async (args, input) => expectCode(await folder.start([...program, ...args], { input })).stdout;
  return {
    name,
    goto: (url) => [words.goto, url],
    snapshot: words.snapshot,
    screenshot: words.screenshot ?? ['screenshot', folder.path('shot.png')],
    async calls(steps) {
      let output;
      for (const step of steps) output = await run(step);
      return output;
    },
    batch: (steps) => run(words.batch, JSON.stringify(steps)),
    evaluate: (code) => run([words.evaluate, code]),
    open: () => run(['open']),
    stop: () => folder.start([...program, words.stop]),
    refOf(snapshot, label) {
      const line = snapshot.split('\n').find((each) => each.includes(label) && /button|textbox/.test(each));
      if (!line) throw new Error(`${name} did not list ${label}:\n${snapshot.slice(0, 2000)}`);
      return words.refPrefix + /(?:ref=|@)((?:f\d+)?e\d+)/.exec(line)[1];
    },
  };
}

export function makeTools(sandbox, modules) {
  const browser = process.env.BROWSE_BENCH_BROWSER ?? browserProgram();
  console.log(`Browser: ${browser}`);
  const sandboxFlag = process.getuid() === 0 ? '--no-sandbox' : '';
  const wrapper = sandbox.path(`peer-${browser.split('/').at(-1)}`);
  const launchOptions = { executablePath: wrapper, headless: true, chromiumSandbox: !sandboxFlag };
  sandbox.write({
    'home/.config/gstack/config.yml': process.env.BROWSE_BENCH_BROWSER ? `browser: ${browser}\n` : null,
    [`peer-${browser.split('/').at(-1)}`]: `#!/bin/sh
exec "${browser}" ${sandboxFlag} --disable-background-networking --disable-component-update --disable-sync --no-first-run "$@"\n`,
    'playwright/.playwright/cli.config.json': {
      browser: { browserName: 'chromium', isolated: true, launchOptions },
    },
  });
  const binary = join(modules, `agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);
  for (const program of [wrapper, binary]) chmodSync(program, 0o755);

  const quiet = { DO_NOT_TRACK: '1', NO_UPDATE_NOTIFIER: '1' };
  const agentFolder = sandbox.at('agent', { ...quiet, AGENT_BROWSER_EXECUTABLE_PATH: wrapper });
  const agentWords = {
    goto: 'open',
    snapshot: ['snapshot', '-i'],
    batch: ['batch', '--bail'],
    evaluate: 'eval',
    stop: 'close',
    refPrefix: '@',
  };
  return {
    // --all, since the peers print every element too.
    gstack: tool('gstack browse', sandbox.repo(), [CLI, 'browse'], {
      goto: 'goto',
      snapshot: ['snapshot', '-i', '--all'],
      batch: ['chain'],
      evaluate: 'js',
      stop: 'stop',
      refPrefix: '@',
    }),
    native: tool('agent-browser, native', agentFolder, [binary], agentWords),
    launcher: tool(
      'agent-browser, npm launcher',
      agentFolder,
      [join(modules, '.bin/agent-browser')],
      agentWords,
    ),
    playwright: tool(
      '@playwright/cli',
      sandbox.at('playwright', quiet),
      [join(modules, '.bin/playwright-cli')],
      {
        goto: 'goto',
        snapshot: ['snapshot'],
        screenshot: ['screenshot', '--filename=shot.png'],
        evaluate: 'eval',
        stop: 'close',
        refPrefix: '',
      },
    ),
  };
}
