import { serveBrowser } from '@gstack/browser';

/** Hidden: `gstack browse` starts it. */
export async function run(args: string[]): Promise<number> {
  await serveBrowser(args);
  return 0;
}
