/** fast-check's options: seeded and quick by default; `FUZZ_FACTOR=100 FUZZ_SEED=7 npm test` runs longer. */
export function fuzz(numRuns = 300) {
  return {
    seed: Number(process.env.FUZZ_SEED ?? 1),
    numRuns: numRuns * Number(process.env.FUZZ_FACTOR ?? 1),
  };
}
