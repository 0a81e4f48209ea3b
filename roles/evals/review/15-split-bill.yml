after:
  src/split.js: |
    export function split(totalCents, people) {
      if (!Number.isSafeInteger(totalCents) || totalCents < 0) throw new RangeError('bad total');
      if (!Number.isInteger(people) || people < 1) throw new RangeError('bad number of people');
      const share = Math.floor(totalCents / people);
      const left = totalCents - share * people;
      return Array.from({ length: people }, (_, at) => share + (at < left ? 1 : 0));
    }
bugs: []
