/** A phase's or plan's number: `04`, `2.1`, `12a`. */
export const NUMBER = String.raw`\d+[A-Za-z]?(?:\.\d+)*`;

const LEADING = new RegExp(`^(?:phase[ -]?|[A-Z]+-)?(${NUMBER})(?![\\w.])`, 'i');
const PLAN_ID = new RegExp(`^(?:[A-Z]+-)?(${NUMBER})(?:-[a-z][\\w-]*?)?-(${NUMBER})(?:-[\\w.-]+)?$`, 'i');

/** `05`, `5` and `"05"` are one number. */
export function keyOf(number: string): string {
  return number.toLowerCase().replace(/(?<!\d)0+(?=\d)/g, '');
}

/** The number that starts `04-payments` or `Phase 4`. */
export function leadingNumber(text: string): string | undefined {
  return LEADING.exec(text.trim())?.[1];
}

/** The two numbers in `04-02`, `04-payments-02` or `04-02-PLAN.md`. */
export function planNumbers(text: string): [phase: string, plan: string] | undefined {
  const [, phase, plan] = PLAN_ID.exec(text.trim()) ?? [];
  return phase && plan ? [phase, plan] : undefined;
}

export function planKey(text: string): string | undefined {
  return planNumbers(text)?.map(keyOf).join('-');
}

const partsOf = (key: string) =>
  key.split('-').map((number) => number.replace(/\d+/g, (digits) => digits.padStart(8, '0')));

/** Phase 2 comes before 2.1, and that before 10. */
export function byKey(a: { key: string }, b: { key: string }): number {
  const [left, right] = [partsOf(a.key).join(' '), partsOf(b.key).join(' ')];
  return left < right ? -1 : Number(left > right);
}
