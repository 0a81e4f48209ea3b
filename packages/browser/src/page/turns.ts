/** In a sandboxed document no callback runs, ours included, and there is nothing to wait for. */
export function runsScripts(): boolean {
  return !matchMedia('(scripting: none)').matches;
}

/** Lets what the last event queued run: a framework's render, a zero timer. */
export async function tick(): Promise<void> {
  if (runsScripts()) await new Promise((resolve) => setTimeout(resolve));
}

export async function nextFrame(): Promise<void> {
  if (!runsScripts()) return;
  await new Promise((resolve) => {
    requestAnimationFrame(resolve);
    // A frame that is out of sight may never be drawn.
    setTimeout(resolve, 100);
  });
}

export async function nextPaint(): Promise<void> {
  await nextFrame();
  await tick();
}
