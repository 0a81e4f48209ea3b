export type Interval = [low: number, high: number];

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}

/**
 * Where values are centred, with a 99% interval: the Hodges-Lehmann estimate and Wilcoxon's signed-rank bounds.
 * Both go by rank, so a sample that a busy machine held up counts as one sample, however long the wait.
 * Eight values are the fewest that can reach 99%; with fewer the interval is their whole range.
 */
export function centreOf(values: number[], chance = 0.005): { estimate: number; interval: Interval } {
  const averages = values.flatMap((a, at) => values.slice(at).map((b) => (a + b) / 2)).sort((a, b) => a - b);
  const trimmed = criticalRank(values.length, chance);
  return { estimate: median(averages), interval: [averages[trimmed] ?? 0, averages.at(-1 - trimmed) ?? 0] };
}

/** The largest sum of ranks that chance alone stays at or under no more often than `chance`. */
function criticalRank(count: number, chance: number): number {
  let odds = [1];
  for (let rank = 1; rank <= count; rank++) {
    const before = odds;
    odds = Array.from(
      { length: before.length + rank },
      (_, sum) => ((before[sum] ?? 0) + (before[sum - rank] ?? 0)) / 2,
    );
  }
  let total = 0;
  const firstTooLikely = odds.findIndex((each) => {
    total += each;
    return total > chance;
  });
  return Math.max(0, firstTooLikely - 1);
}

/** `open`: more samples could still change the answer. `likely`: over, but too unsure to fail on. */
export type Call = 'over' | 'likely' | 'within' | 'open';

/** Whether head, less base, pair by pair, is clearly above nothing and more than `allowed`. */
export function callDifference(differences: number[], allowed: number, isLast: boolean): Call {
  const { estimate, interval } = centreOf(differences);
  if (interval[1] <= allowed) return 'within';
  if (estimate <= allowed) return 'open';
  // Looking after every pair gives chance many tries, so stopping early takes more than the last look does.
  if (interval[0] > (isLast ? 0 : allowed / 2)) return 'over';
  return isLast && centreOf(differences, 0.05).interval[0] > 0 ? 'likely' : 'open';
}

export function callBudget(values: number[], budget: number, isLast: boolean): Call {
  const { interval } = centreOf(values);
  if (interval[1] <= budget) return 'within';
  if (interval[0] > budget) return 'over';
  if (!isLast) return 'open';
  return median(values) > budget ? 'over' : 'within';
}
