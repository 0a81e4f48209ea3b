import { defaultLoaders } from 'cosmiconfig';
import * as z from 'zod';
import { GstackError, messageOf } from '../errors.ts';
import { readText } from '../system/files.ts';
import { reviewersSchema } from './reviewer-schema.ts';

const settingsSchema = z.strictObject({
  browser: z.string().optional().describe('Path of the Chrome, Chromium or Edge program to use.'),
  key: z.string().optional().describe("Path of this machine's signing key."),
  reviewer: z.string().optional().describe('Who reviews, where the policy names nobody.'),
  secondOpinion: z.string().optional().describe('Who is asked by run --second-opinion.'),
  reviewers: reviewersSchema.optional(),
});

export type Settings = z.infer<typeof settingsSchema>;

/** Reads one named file with cosmiconfig's YAML loader alone: its search and `$import` can run a repository's code. */
export function readSettingsFile(path: string): Settings {
  const fix = `Correct or delete ${path}`;
  let data: unknown;
  try {
    data = defaultLoaders['.yml'](path, readText(path) ?? '');
  } catch (cause) {
    throw new GstackError('input', messageOf(cause), { fix, cause });
  }
  const parsed = settingsSchema.safeParse(data ?? {});
  if (!parsed.success) throw new GstackError('input', `${path}:\n${z.prettifyError(parsed.error)}`, { fix });
  return parsed.data;
}
