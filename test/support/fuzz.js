import fc from 'fast-check';

/** fast-check's options: seeded and quick by default; `FUZZ_FACTOR=100 FUZZ_SEED=7 npm test` runs longer. */
export function fuzz(numRuns = 300) {
  return {
    seed: Number(process.env.FUZZ_SEED ?? 1),
    numRuns: numRuns * Number(process.env.FUZZ_FACTOR ?? 1),
  };
}

/** The text with up to three stretches replaced. */
export function mangled(text, filler = fc.string({ maxLength: 4, unit: 'binary-ascii' })) {
  const splice = fc.tuple(fc.nat(text.length), fc.nat(6), filler);
  return fc
    .noBias(fc.array(splice, { minLength: 1, maxLength: 3 }))
    .map((splices) =>
      splices.reduce((result, [at, cut, put]) => result.slice(0, at) + put + result.slice(at + cut), text),
    );
}

/** The JSON value with one of its parts, at any depth, replaced by another value or left out. */
export function misshapen(value, other = fc.jsonValue({ maxDepth: 2 })) {
  const pathsIn = (part) =>
    typeof part === 'object' && part !== null
      ? Object.keys(part).flatMap((key) => [[key], ...pathsIn(part[key]).map((path) => [key, ...path])])
      : [];
  return fc
    .tuple(fc.constantFrom(...pathsIn(value)), fc.option(other, { nil: undefined }))
    .map(([path, put]) => {
      const copy = structuredClone(value);
      path.slice(0, -1).reduce((part, key) => part[key], copy)[path.at(-1)] = put;
      return copy;
    });
}
