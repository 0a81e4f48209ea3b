import { DESKTOP } from '../app/tab.ts';
import { CONTRAST_ELEMENTS, findViolations } from './accessibility.ts';
import { readContent, scrollThrough } from './probes/content.ts';
import { finishAnimations } from './probes/dom.ts';
import { findClippedText, findCoveredControls, findSidewaysScroll } from './probes/layout.ts';
import type { Session } from './session.ts';
import type { Observation } from './types.ts';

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
  await session.report([...(await layoutFaults(session)), ...(await errorsInFrames(session))]);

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
  await tab.askEach(finishAnimations);
}

async function layoutFaults({ tab }: Session) {
  // A frame is a box of its own, and may be meant to scroll.
  const found = [tab.ask(findSidewaysScroll), tab.askEach(findClippedText), tab.askEach(findCoveredControls)];
  return (await Promise.all(found)).flat(2);
}

// Medium, since a gallery of components shows its error states in frames.
async function errorsInFrames({ tab }: Session): Promise<Observation[]> {
  const [, ...frames] = await tab.askEach(readContent);
  return frames.flatMap(({ error }) =>
    error ? { rule: 'error-page', severity: 'medium', message: `A frame shows "${error}".`, key: error } : [],
  );
}
