import { totalOf, type Usage } from './reviewer.ts';

const DEFAULT = { usd: 5, tokens: 2_000_000 };

/** What one run may spend. A call is not started unless there is room for it and for those under way. */
export class Budget {
  private readonly limit: typeof DEFAULT;
  private readonly calls: Usage[] = [];
  private tokens = 0;
  private underWay = 0;

  constructor(limit: Partial<typeof DEFAULT> = {}) {
    this.limit = { ...DEFAULT, ...limit };
  }

  spent(): Usage {
    return totalOf(this.calls);
  }

  left(): typeof DEFAULT {
    return { usd: this.limit.usd - (this.spent().costUsd ?? 0), tokens: this.limit.tokens - this.tokens };
  }

  /** Why the prompt may not be sent; undefined when it may. Each call is taken to cost what the others did. */
  refusal(prompt: string): string | undefined {
    const left = this.left();
    const share = (this.underWay + 1) / Math.max(this.calls.length, 1);
    if (left.usd <= 0 || (this.limit.usd - left.usd) * share > left.usd)
      return `the budget of $${this.limit.usd} is used up`;
    const expected = Math.max(this.tokens * share, tokensIn(prompt) * (this.underWay + 1));
    return expected > left.tokens ? `the budget of ${this.limit.tokens} tokens is used up` : undefined;
  }

  async pay<T extends Usage>(prompt: string, call: () => Promise<T>): Promise<T> {
    this.underWay++;
    const usage = await call().finally(() => this.underWay--);
    this.calls.push(usage);
    this.tokens += (usage.inputTokens ?? tokensIn(prompt)) + (usage.outputTokens ?? 0);
    return usage;
  }
}

// Near enough, for a reviewer that does not count.
function tokensIn(text: string): number {
  return Math.ceil(text.length / 4);
}
