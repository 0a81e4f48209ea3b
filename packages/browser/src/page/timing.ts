type Shift = PerformanceEntry & { value: number; hadRecentInput: boolean };

function buffered(type: string): PerformanceEntry[] {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries;
}

/** This one load's figures. A moment that has not come is null, never zero. */
export function timing(): Record<string, number | null> {
  const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const resources = performance.getEntriesByType('resource') as PerformanceResourceTiming[];
  const ms = (time?: number) => (time ? Math.round(time) : null);
  const shifts = (buffered('layout-shift') as Shift[]).filter((shift) => !shift.hadRecentInput);
  return {
    firstByteMs: ms(load?.responseStart),
    domReadyMs: ms(load?.domContentLoadedEventEnd),
    loadMs: ms(load?.loadEventEnd),
    firstPaintMs: ms(performance.getEntriesByName('first-contentful-paint')[0]?.startTime),
    largestPaintMs: ms(buffered('largest-contentful-paint').at(-1)?.startTime),
    layoutShift: Number(shifts.reduce((sum, shift) => sum + shift.value, 0).toFixed(3)),
    requests: resources.length + 1,
    bytes: resources.reduce((sum, each) => sum + each.transferSize, load?.transferSize ?? 0),
  };
}
