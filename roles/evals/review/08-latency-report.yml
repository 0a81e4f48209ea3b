after:
  src/latency.js: |
    export function percentile(samplesMs, share) {
      if (samplesMs.length === 0) return undefined;
      const sorted = [...samplesMs].sort();
      return sorted[Math.min(sorted.length - 1, Math.floor(share * sorted.length))];
    }

    export function summary(samplesMs) {
      return { p50: percentile(samplesMs, 0.5), p99: percentile(samplesMs, 0.99) };
    }
bugs:
  - file: src/latency.js
    quote: "[...samplesMs].sort()"
    why: Numbers are sorted as text, so 1000 comes before 90.
