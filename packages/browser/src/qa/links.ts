import { pathOf } from '../app/urls.ts';
import { anchorOf, identityOf, pageOf } from './addresses.ts';
import type { Link } from './probes/links.ts';
import type { Run } from './run.ts';
import type { Observation } from './types.ts';

/** Statuses that say the page is there, but not for us. */
export const REFUSALS: Record<number, string> = {
  401: 'it needs a login',
  403: 'it is forbidden',
  405: 'it is not a page',
  429: 'the server asks for fewer requests',
};

/** Why there is nothing at an address. */
export interface DeadEnd extends Pick<Observation, 'rule' | 'severity'> {
  outcome: string;
  picture?: Buffer;
  /** Asked once the whole site has been seen. */
  holds?(): boolean;
}

/** Which page links where. Whether a link is dead is known only once both of its ends have been seen. */
export class LinkMap {
  private readonly run: Run;
  private readonly links: { from: string; link: Link; steps: string[] }[] = [];
  private readonly deadEnds = new Map<string, DeadEnd>();
  private readonly anchors = new Map<string, Set<string>>();

  constructor(run: Run) {
    this.run = run;
  }

  add(from: string, link: Link, steps: string[]): void {
    this.links.push({ from, link, steps });
  }

  setDead(url: string, deadEnd: DeadEnd): void {
    this.deadEnds.set(identityOf(url), deadEnd);
  }

  addAnchors(url: string, names: string[]): void {
    this.anchors.set(identityOf(url), new Set([...(this.anchors.get(identityOf(url)) ?? []), ...names]));
  }

  /** `picture` shows a link on its page, for a fault that has no page of its own to show. */
  async report(picture: (from: string, link: Link) => Promise<Buffer | undefined>): Promise<void> {
    for (const { from, link, steps } of this.links) {
      const target = identityOf(pageOf(link.url));
      const deadEnd = this.deadEnds.get(target);
      const fault = deadEnd ?? this.deadAnchor(link, target);
      if (!fault || fault.holds?.() === false) continue;
      const { rule, severity, outcome } = fault;
      const path = pathOf(deadEnd ? target : link.url, from);
      const label = link.name ? `"${link.name}"` : link.selector;
      const message = `The link ${label} leads to ${path}, which ${outcome}.`;
      // A link in the site's frame to a place that no page has is one finding.
      const key = deadEnd ? path : new URL(link.url).hash;
      await this.run.findings.add(
        { rule, severity, message, key, selector: link.selector },
        {
          url: from,
          page: from,
          steps: [...steps, `Click ${label}`],
          trigger: steps.length > 1 ? 'action' : 'load',
          target: pathOf(pageOf(link.url), from),
          picture: async () => deadEnd?.picture ?? picture(from, link),
        },
      );
    }
  }

  private deadAnchor(link: Link, target: string): DeadEnd | undefined {
    const [anchor, anchors] = [anchorOf(link.url), this.anchors.get(target)];
    if (!anchor || !anchors || anchors.has(anchor) || anchors.has(new URL(link.url).hash.slice(1)))
      return undefined;
    return { rule: 'dead-anchor', severity: 'medium', outcome: 'names no place on that page' };
  }
}
