import type { Field } from './probes/controls.ts';

const BY_TYPE: Record<string, string> = {
  email: 'qa@example.com',
  password: 'Made-up-Passw0rd!',
  tel: '2025550123',
  url: 'https://example.com/',
  color: '#336699',
  time: '10:30',
  checkbox: 'on',
  radio: 'on',
  select: 'another choice',
};

// The first that matches wins. The card number is the one that payment providers keep for tests.
const BY_HINT: [RegExp, string][] = [
  [/e-?mail/, 'qa@example.com'],
  [/phone|mobile|\btel\b/, '2025550123'],
  [/\burl\b|website/, 'https://example.com/'],
  [/cvc|cvv|csc|security code/, '123'],
  [/expir|cc-exp|mm ?\/ ?yy/, '12/39'],
  [/card.?n(um|o)|cc-number|credit|\bcard\b(?!.*name)/, '4242424242424242'],
  [/zip|postal|postcode/, '94105'],
  [/birth|\bdob\b|bday/, '1990-01-15'],
  [/\bdate\b/, '2039-01-15'],
  [/\byear\b/, '2020'],
  [/\bage\b/, '30'],
  [/amount|price|quantity|qty|count\b|total|number|numeric|decimal|rate|weight|height|bill|percent/, '2'],
  [/user|login|handle|slug/, 'testuser'],
  [/address|street/, '1 Test Street'],
  [/city|town/, 'Springfield'],
  [/country/, 'United States'],
  [/name/, 'Test User'],
  [/search|query|filter|\bq\b/, 'test'],
];

const FOR_PATTERNS = [
  '12345',
  '1234',
  '123',
  '123456',
  '2025550123',
  '202-555-0123',
  'test',
  'TEST',
  'AB123',
];

/** What a person might enter, within the limits that the field declares. */
export function plausibleValue(field: Field): string {
  if (field.type === 'number' || field.type === 'range') return numberFor(field);
  if (/^(date|month|week)/.test(field.type)) return field.min || field.max || dateFor(field);
  const sentence = field.type === 'textarea' ? 'This is a test message, long enough to be sent.' : undefined;
  const guess = BY_TYPE[field.type] ?? sentence ?? hinted(field) ?? (field.value || 'Test entry');
  const fitted = guess
    .padEnd(field.minLength, guess)
    .slice(0, field.maxLength > 0 ? field.maxLength : undefined);
  const example = field.placeholder.replace(/^e\.?g\.?:? */i, '');
  return [fitted, example, ...FOR_PATTERNS].find((value) => fits(value, field.pattern)) ?? fitted;
}

function hinted({ hints }: Field): string | undefined {
  return BY_HINT.find(([pattern]) => pattern.test(hints.toLowerCase()))?.[1];
}

function numberFor(field: Field): string {
  const wanted = Number(hinted(field)) || 2;
  return String(Math.min(Number(field.max || Infinity), Math.max(Number(field.min || -Infinity), wanted)));
}

function dateFor(field: Field): string {
  const day = /birth|dob|bday/i.test(field.hints) ? '1990-01-15' : '2039-01-15';
  return { 'datetime-local': `${day}T10:30`, month: day.slice(0, 7), week: '2039-W03' }[field.type] ?? day;
}

function fits(value: string, pattern: string): boolean {
  try {
    return !pattern || (value !== '' && new RegExp(`^(?:${pattern})$`, 'v').test(value));
  } catch {
    // Browsers ignore a pattern that does not compile.
    return true;
  }
}
