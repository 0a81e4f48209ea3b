/** For each file, whether each line that can run was run. */
export type LineCoverage = Map<string, Map<number, boolean>>;

/** Adds a report's lines. A file may come up several times, once for each test process. */
export function readLcov(text: string, locate: (path: string) => string, into: LineCoverage): void {
  let lines: Map<number, boolean> | undefined;
  for (const [, file, line, count] of text.matchAll(/^(?:SF:(.+)|DA:(\d+),([^,\s]+))/gm)) {
    if (file) {
      const path = locate(file.trim());
      lines = into.get(path) ?? new Map();
      into.set(path, lines);
    } else lines?.set(Number(line), Number(count) > 0 || (lines.get(Number(line)) ?? false));
  }
}

/** Rounded down to a hundredth, so that 79.999 does not pass for 80. With no line to run, nothing is uncovered. */
export function percentRun(lines: boolean[]): number {
  return lines.length === 0 ? 100 : Math.floor((10_000 * lines.filter(Boolean).length) / lines.length) / 100;
}
