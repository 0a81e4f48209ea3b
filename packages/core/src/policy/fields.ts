import * as z from 'zod';
import { parseDuration } from '../text.ts';

export function text(description: string) {
  return z.string().trim().min(1, 'must not be empty').describe(description);
}

/** A list, which may be written as its one item. */
export function list(description: string) {
  const item = z.string().min(1, 'must not be empty');
  return z
    .union([item, z.array(item)])
    .transform((value) => [value].flat())
    .describe(description);
}

/** `90s` or `10m`, read as milliseconds. */
export function duration(description: string) {
  const message = 'must be a time with its unit, such as 90s or 10m, and at most 24d';
  return z
    .string(message)
    .transform((value) => parseDuration(value) ?? 0)
    .refine((ms) => ms > 0 && ms < 2 ** 31, message)
    .describe(description);
}
