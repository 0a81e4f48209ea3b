import { pathOf } from '../app/urls.ts';
import { type Action, labelOf } from './actions.ts';
import { contentOf, showsHtml } from './page-state.ts';
import { readContent } from './probes/content.ts';
import { Session } from './session.ts';
import type { Observation, QaFinding } from './types.ts';

/** Hands `take` whatever the action caused, while it is still on the screen. */
export async function aftermath<T>(
  session: Session,
  action: Action,
  take: (seen: Observation[]) => Promise<T[]>,
): Promise<T[]> {
  const taken: T[] = [];
  // What follows from a request that we stopped is our doing.
  const keep = async (seen: Observation[]) => {
    if (!session.fence.hasStopped()) taken.push(...(await take(seen)));
  };
  await session.rest(async () => keep(await session.look()));
  await keep(await brokenPage(session, action));
  return taken;
}

async function brokenPage({ tab, url, run }: Session, { control, kind }: Action): Promise<Observation[]> {
  // A link's page has a visit of its own, which reports its status.
  if (kind === 'follow' && tab.status() >= 400) return [];
  const fault = (rule: string, severity: Observation['severity'], outcome: string): Observation[] => {
    const message = `${control.fields ? 'Sending the form with' : 'Clicking'} ${labelOf(control)} ${outcome}.`;
    return [{ rule, severity, message, key: `${control.shape} ${severity}` }];
  };
  const status = tab.status();
  const answer = `leads to ${pathOf(tab.response?.url() ?? url, url)}, which answers ${status}`;
  if (status >= 500 && status !== 501) return fault('error-page', 'high', answer);
  // A search for a made-up word may rightly find nothing.
  if ([404, 405, 410, 501].includes(status))
    return fault('dead-link', control.fields ? 'medium' : run.missingSeverity(), answer);
  if (status >= 400 || !showsHtml(tab) || !tab.page.url().startsWith('http')) return [];
  const { blank, error } = await tab.ask(readContent);
  if (blank && (await contentOf(tab)).blank) return fault('blank-page', 'high', 'leaves the page blank');
  if (!error || kind === 'follow') return [];
  return fault('error-page', control.fields ? 'medium' : 'high', `shows an error: "${error}"`);
}

/** The steps so far always reproduce a finding. When the last action's own are enough, those are kept. */
export async function shortenSteps(session: Session, way: Action[], findings: QaFinding[]): Promise<void> {
  const { run, url, steps } = session;
  const clicks = steps.filter((step) => /^(Click|Press)/.test(step)).length;
  if (findings.length === 0 || clicks <= way.length || run.isOutOfTime()) return;
  await Session.with(run, { url }, async (fresh) => {
    if (await fresh.open()) return;
    let ids: string[] = [];
    for (const action of way) {
      if (!(await fresh.act(action))) return;
      ids = await aftermath(fresh, action, async (seen) => seen.map((each) => run.findings.idOf(each)));
    }
    for (const finding of findings) if (ids.includes(finding.id)) finding.steps = [...fresh.steps];
  });
}
