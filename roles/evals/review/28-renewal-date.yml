after:
  src/renewal.js: |
    /** Takes a day as the billing service writes it, such as 2026-03-15. */
    export function isDue(renewsOn, now = new Date()) {
      const [year, month, day] = renewsOn.split('-').map(Number);
      return Date.UTC(year, month, day) <= now.getTime();
    }
bugs:
  - file: src/renewal.js
    quote: Date.UTC(year, month, day)
    why: Months count from 0, so every renewal is a month late.
