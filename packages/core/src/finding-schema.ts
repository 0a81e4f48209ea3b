import * as z from 'zod';
import { SEVERITIES } from './finding.ts';

// Models, and people, write "12" and "High" as readily as 12 and "high".
const wholeNumber = (schema: z.ZodInt) =>
  z.preprocess((value) => (typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value), schema);

export const findingSchema = z.strictObject({
  rule: z.string().min(1).describe('A short name for the kind of problem, such as sql-injection.'),
  severity: z.preprocess(
    (value) => (typeof value === 'string' ? value.toLowerCase() : value),
    z.enum(SEVERITIES),
  ),
  message: z.string().min(1).describe('What goes wrong, and when.'),
  file: z.string().optional().describe('From the top of the repository.'),
  line: wholeNumber(z.int().min(1)).optional(),
  quote: z.string().optional().describe('Text copied from the file.'),
  url: z.string().optional(),
  selector: z.string().optional(),
  confidence: wholeNumber(z.int().min(1).max(10)).optional().describe('Default: 10.'),
  fix: z.string().optional(),
});
