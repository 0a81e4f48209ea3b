import { createHash } from 'node:crypto';
import type { Site } from '../app/open.ts';
import { isLoopback, pathOf } from '../app/urls.ts';
import { identityOf } from './addresses.ts';
import { Findings } from './findings.ts';
import type { Entry } from './frontier.ts';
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
  /** Set once one of our actions has removed something from the server. */
  hasDeleted = false;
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

  /** Every shard reads every page for its links. One of them inspects it. */
  inspects({ url, hidden }: Entry): boolean {
    const { index = 1, count = 1 } = this.options.shard ?? {};
    const number = createHash('sha256')
      .update(pathOf(identityOf(url), url))
      .digest()
      .readUInt32BE();
    return hidden === true || number % count === index - 1;
  }

  /** What is missing after we have pressed "Delete" may be our own doing. */
  missingSeverity(): 'high' | 'medium' {
    return this.hasDeleted ? 'medium' : 'high';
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
