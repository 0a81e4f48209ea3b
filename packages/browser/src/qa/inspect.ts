import { DESKTOP } from '../app/tab.ts';
import { CONTRAST_ELEMENTS, findViolations } from './accessibility.ts';
import { scrollThrough } from './probes/content.ts';
import { finishAnimations } from './probes/dom.ts';
import { findClippedText, findCoveredControls, findSidewaysScroll } from './probes/layout.ts';
import type { Session } from './session.ts';

const NARROWER = [
  { width: 768, height: 1024 },
  { width: 375, height: 667 },
];

/** Everything that can be told by looking: at desktop, tablet and phone widths. */
export async function inspect(session: Session): Promise<void> {
  const { tab, run } = session;
  await session.report(await session.look());
  await tab.ask(scrollThrough);
  await session.rest(async () => void (await session.report(await session.look(), ['Scroll to the end'])));
  await session.report(await layoutFaults(session));

  if (!run.options.skipRules?.includes('axe')) {
    const { found, contrast } = await findViolations(tab);
    await session.report(found);
    if (!contrast)
      run.missed(`colour contrast on ${session.path}`, `it has over ${CONTRAST_ELEMENTS} elements`);
  }

  for (const size of NARROWER) {
    await resize(session, size);
    const faults = [...(await layoutFaults(session)), ...(await session.look())];
    await session.report(faults, [`Make the window ${size.width} px wide`]);
  }
  await resize(session, DESKTOP);
}

async function resize({ tab }: Session, size: typeof DESKTOP): Promise<void> {
  await tab.page.setViewportSize(size);
  await tab.settle(0);
  // Resize handlers are often debounced.
  await tab.hurry();
  await tab.ask(finishAnimations);
}

async function layoutFaults({ tab }: Session) {
  const probes = [findSidewaysScroll, findClippedText, findCoveredControls];
  return (await Promise.all(probes.map((probe) => tab.ask(probe)))).flat();
}
