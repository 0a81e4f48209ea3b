before:
  src/regions.js: |
    export const REGIONS = {
      CA: { taxRate: 0.0725 },
      OR: { taxRate: 0 },
      NY: { taxRate: 0.04 },
    };
  src/tax.js: |
    import { REGIONS } from './regions.js';

    export function taxCents(cents, region) {
      return Math.round(cents * REGIONS[region].taxRate);
    }
after:
  src/tax.js: |
    import { REGIONS } from './regions.js';

    const USUAL_RATE = 0.06;

    export function taxCents(cents, region) {
      const rate = REGIONS[region]?.taxRate || USUAL_RATE;
      return Math.round(cents * rate);
    }
bugs:
  - file: src/tax.js
    quote: ?.taxRate || USUAL_RATE
    why: A rate of 0 counts as missing, so Oregon is charged 6%.
