import { createHash } from 'node:crypto';
import { bySeverity } from '@gstack/core';
import { pathOf, withoutHashes } from '../app/urls.ts';
import type { Observation, QaFinding } from './types.ts';

export interface Sighting {
  url: string;
  /** The page that was opened to get there. */
  page: string;
  steps: string[];
  trigger: QaFinding['trigger'];
  target?: string;
  picture(): Promise<Buffer | undefined>;
}

/** Each finding once, however many pages share it. */
export class Findings {
  readonly screenshots = new Map<string, Buffer>();
  private readonly byId = new Map<string, QaFinding>();
  private readonly appUrl: string;
  private readonly skipRules: string[];

  constructor(appUrl: string, skipRules: string[] = []) {
    this.appUrl = appUrl;
    this.skipRules = skipRules;
  }

  idOf({ rule, key }: Observation): string {
    const lasting = withoutHashes(this.withoutOrigin(key));
    return createHash('sha256').update(`${rule} ${lasting}`).digest('hex').slice(0, 12);
  }

  /** Gives the finding when this is its first sighting. */
  async add(
    seen: Observation,
    { url, page, steps, trigger, target, picture }: Sighting,
  ): Promise<QaFinding | undefined> {
    const { rule, severity, selector, fix } = seen;
    if (this.skipRules.some((skipped) => rule === skipped || rule.startsWith(`${skipped}/`)))
      return undefined;
    const id = this.idOf(seen);
    const path = pathOf(page, this.appUrl);
    const known = this.byId.get(id);
    if (known && !known.pages.includes(path)) known.pages.push(path);
    // The worst sighting stands for the finding, whichever came first.
    if (known && bySeverity(seen, known) >= 0) return undefined;

    const finding: QaFinding = {
      id,
      rule,
      severity,
      message: this.withoutOrigin(seen.message),
      url,
      selector,
      fix: fix && this.withoutOrigin(fix),
      pages: known?.pages ?? [path],
      steps: [...steps],
      trigger,
      target,
      blocking: false,
    };
    this.byId.set(id, finding);
    const image = await picture();
    if (image) {
      finding.screenshot = `screenshots/${id}.jpg`;
      this.screenshots.set(finding.screenshot, image);
    }
    return finding;
  }

  list(): QaFinding[] {
    const order = (a: QaFinding, b: QaFinding) =>
      a.rule.localeCompare(b.rule) || a.message.localeCompare(b.message);
    return [...this.byId.values()].sort((a, b) => bySeverity(a, b) || order(a, b));
  }

  private withoutOrigin(text: string): string {
    return text.replaceAll(`${new URL(this.appUrl).origin}/`, '/');
  }
}
