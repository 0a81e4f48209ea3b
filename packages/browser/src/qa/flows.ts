import { basename } from 'node:path';
import { readText } from '@gstack/core';
import { logIn } from '../app/login.ts';
import { FLOW_SUFFIX, replayFlow } from '../flow/replay.ts';
import type { Run } from './run.ts';
import { Session } from './session.ts';
import type { QaReport } from './types.ts';

/** Replays the saved flows one at a time, as they share the server's data. Do it before exploring changes that data. */
export async function runFlows(run: Run): Promise<QaReport['flows']> {
  const { flows = [], app, shard = { index: 1, count: 1 }, progress } = run.options;
  const ours = flows
    .filter((file) => file !== app.login)
    .filter((_, at) => at % shard.count === shard.index - 1);
  const results: QaReport['flows'] = [];
  for (const file of ours) {
    const name = basename(file, FLOW_SUFFIX);
    if (run.acts) {
      progress?.(`Flow ${name}`);
      results.push({ name, passed: await runFlow(run, file, name) });
    } else run.missed(`the flow ${name}`, 'this run only reads');
  }
  // A flow may have logged out.
  if (results.length > 0 && app.login) run.site.state = await logIn(run.site.browser, run.site.url, app);
  return results;
}

function runFlow(run: Run, file: string, name: string): Promise<boolean> {
  // A flow that logs in by itself expects to start logged out.
  const site = readText(file)?.includes('GSTACK_PASSWORD') ? { ...run.site, state: undefined } : run.site;
  return Session.with(run, { url: site.url, fenced: false, site }, async (session) => {
    session.trigger = 'flow';
    session.listener.sentForm = true;
    session.steps.push(`Run the flow ${name}`);
    const result = await replayFlow(file, session.tab.page, { baseUrl: site.url });
    if (!result.passed) {
      const message = `The flow ${name} fails: ${result.message.split('\n')[0]}`;
      const steps = result.step ? [`Line ${result.line}: ${result.step}`] : [];
      const fix = 'Mend the app, or record the flow again if the change is meant.';
      await session.report([{ rule: 'flow', severity: 'critical', message, key: name, fix }], steps);
    }
    await session.survive(() => session.rest(async () => void (await session.report(await session.look()))));
    return result.passed;
  });
}
