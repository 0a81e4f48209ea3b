// Runs the action's step as GitHub's runner would, without the seconds that act takes for a job.
import { CLI } from '../../support/sandbox.js';

/** The commands that the runner would obey: `::name` at the start of a line, and `##[name]` anywhere. */
export function commandsIn(log) {
  return log.split(/\r\n|\r|\n/).flatMap((line) => {
    const [, name, settings = '', message] =
      /^\s*::([\w-]+)(?: (.*?))?::(.*)$/.exec(line) ?? /##\[([\w-]+)(?: (.*?))?](.*)/.exec(line) ?? [];
    const pairs = settings
      .split(',')
      .filter(Boolean)
      .map((pair) => pair.split(/=(.*)/, 2).map(decodeURIComponent));
    return name ? [{ name, ...Object.fromEntries(pairs), message: decodeURIComponent(message) }] : [];
  });
}

export function eventEnvironment(hub, event, temp = hub.folder('temp')) {
  temp.write({ 'event.json': event.payload });
  return {
    GITHUB_ACTIONS: 'true',
    GITHUB_API_URL: hub.github.url,
    GITHUB_REPOSITORY: hub.github.repository,
    GITHUB_EVENT_NAME: event.name,
    GITHUB_EVENT_PATH: temp.path('event.json'),
    GITHUB_REF: event.ref,
    GITHUB_SHA: event.sha,
    RUNNER_TEMP: temp.dir,
    // A runner has none of the developer's keys.
    HOME: hub.sandbox.at('runner-home').dir,
  };
}

/** One step in a fresh checkout. Takes the action's inputs, and `env`, `checkout` or `depth`. */
export async function step(
  hub,
  event,
  { env, depth, checkout = hub.checkout(event, { depth }), ...inputs } = {},
) {
  const temp = hub.folder('temp').write({ output: '', summary: '' });
  const given = Object.entries({ token: 'read-token', ...inputs }).map(([name, value]) => [
    `INPUT_${name.toUpperCase()}`,
    typeof value === 'string' ? value : JSON.stringify(value),
  ]);
  const files = { GITHUB_OUTPUT: temp.path('output'), GITHUB_STEP_SUMMARY: temp.path('summary') };
  const result = await checkout.start([process.execPath, CLI, 'action'], {
    env: { ...eventEnvironment(hub, event, temp), ...files, ...Object.fromEntries(given), ...env },
  });
  const set = [...temp.read('output').matchAll(/^(\w+)<<(\S+)\n([\s\S]*?)\n\2$/gm)];
  const verdict = temp.has('gstack-report/verdict.json')
    ? JSON.parse(temp.read('gstack-report/verdict.json'))
    : { checks: [] };
  return {
    ...result,
    verdict,
    states: Object.fromEntries(verdict.checks.map(({ id, state }) => [id, state])),
    check: (id) => verdict.checks.find((each) => each.id === id),
    annotations: commandsIn(result.output),
    summary: temp.read('summary'),
    outputs: Object.fromEntries(set.map(([, name, , value]) => [name, value])),
    report: (name) => temp.read(`gstack-report/${name}`),
  };
}

/** The generated workflow's two jobs. `between` may meddle with the results that the first hands over. */
export async function workflow(hub, event, { between, ...inputs } = {}) {
  const results = hub.folder('results');
  const run = await step(hub, event, { mode: 'run', results: results.dir });
  const needs = { run: { result: run.code === 0 ? 'success' : 'failure', outputs: {} } };
  between?.(results, needs);
  const verified = await step(hub, event, {
    mode: 'verify',
    results: results.dir,
    needs,
    token: 'write-token',
    ...inputs,
  });
  return { ...verified, run };
}
