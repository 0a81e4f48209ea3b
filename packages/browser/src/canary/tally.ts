import type { Alert, CanaryBaseline, CanaryReport, Problem } from './types.ts';

/** Tells what lasts from what passes. */
export class Tally {
  private readonly url: string;
  private readonly baseline: CanaryBaseline | undefined;
  private readonly alerts = new Map<string, Alert>();
  private readonly transient = new Map<string, Alert>();
  private readonly loadTimes = new Map<string, (number | null)[]>();
  private lastRound = new Set<string>();
  private rounds = 0;

  constructor(url: string, baseline: CanaryBaseline | undefined) {
    this.url = url;
    this.baseline = baseline;
  }

  /** Takes one round, and gives the alerts that it is the second in a row to see. */
  add(pages: { path: string; loadMs?: number; problems: Problem[] }[]): Alert[] {
    this.rounds++;
    const confirmed: Alert[] = [];
    const thisRound = new Set<string>();
    for (const { path, loadMs, problems } of pages) {
      this.loadTimes.set(path, [...(this.loadTimes.get(path) ?? []), loadMs ?? null]);
      for (const { key, kind, message } of problems) {
        const id = `${path} ${key}`;
        const alert = { kind, page: path, message, round: this.rounds };
        thisRound.add(id);
        if (this.alerts.has(id)) continue;
        if (this.lastRound.has(id)) {
          this.transient.delete(id);
          this.alerts.set(id, alert);
          confirmed.push(alert);
        } else this.transient.set(id, alert);
      }
    }
    this.lastRound = thisRound;
    return confirmed;
  }

  hasUnconfirmed(): boolean {
    return [...this.lastRound].some((id) => !this.alerts.has(id));
  }

  report({ interrupted }: { interrupted: boolean }): CanaryReport {
    return {
      healthy: !interrupted && this.alerts.size === 0,
      interrupted,
      url: this.url,
      baselineTakenAt: this.baseline?.takenAt,
      rounds: this.rounds,
      alerts: [...this.alerts.values()],
      transient: [...this.transient.values()],
      pages: [...this.loadTimes].map(([path, loadMs]) => ({
        path,
        baselineMs: this.baseline?.pages.find((page) => page.path === path)?.loadMs,
        loadMs,
      })),
    };
  }
}
