import type { Site } from '../app/open.ts';
import { isLoopback } from '../app/urls.ts';
import { Findings } from './findings.ts';
import { type Gap, QA_DEFAULTS, type QaOptions } from './types.ts';

/** What the visits of one exploration share. */
export class Run {
  readonly site: Site;
  readonly options: QaOptions & typeof QA_DEFAULTS;
  readonly acts: boolean;
  readonly findings: Findings;
  /** The paths of the pages that were inspected. */
  readonly pages: string[] = [];
  /** Also counts the pages that another shard inspects. */
  reached = 0;
  actions = 0;
  private readonly gaps = new Map<string, Gap>();
  private readonly claimed = new Set<string>();
  private readonly deadline: number;

  constructor(site: Site, options: QaOptions) {
    const given = Object.entries(options).filter(([, value]) => value !== undefined);
    this.options = { ...QA_DEFAULTS, ...Object.fromEntries(given), app: options.app };
    this.site = site;
    this.acts = options.act ?? isLoopback(site.url);
    this.findings = new Findings(site.url, options.skipRules);
    this.deadline = Date.now() + this.options.timeMs;
  }

  isOutOfTime(): boolean {
    return Date.now() > this.deadline;
  }

  /** True for the first caller only: for work that one page does on behalf of all. */
  claim(work: string): boolean {
    return !this.claimed.has(work) && Boolean(this.claimed.add(work));
  }

  missed(what: string, reason: string): void {
    this.gaps.set(what, { what, reason });
  }

  notReached(): Gap[] {
    return [...this.gaps.values()];
  }
}
