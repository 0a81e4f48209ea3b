import { fstatSync } from 'node:fs';
import { browseHelp, parseChain, parseStep, readWords, STEP_FAILED, sendSteps } from '@gstack/browser';
import { decode, GstackError, readLimited } from '@gstack/core';
import { asTyped, printBrowseReply } from '../output/browse.ts';
import { print } from '../output/terminal.ts';

const LARGEST_CHAIN = 1024 * 1024;

/** Agents call this dozens of times in a row, so it goes without the option parser. */
export function run(words: string[]): Promise<number> {
  return browse(words).catch((error: unknown) => {
    if (!(error instanceof GstackError && error.fix)) throw error;
    throw new GstackError(error.code, error.message, { fix: asTyped(error.fix) });
  });
}

async function browse(words: string[]): Promise<number> {
  const { name, flags } = readWords(words);
  if (flags.help || !name) {
    print(browseHelp(name));
    return flags.help ? 0 : 2;
  }
  const step = parseStep(words);
  const isChain = name === 'chain';
  const steps = isChain ? chainFromInput(flags) : [step];
  const reply = await sendSteps(steps, flags.session ?? (process.env.GSTACK_BROWSE_SESSION || undefined));
  printBrowseReply(reply, {
    json: Boolean(flags.json),
    session: flags.session,
    chainLength: isChain ? steps.length : undefined,
  });
  const last = reply.results.at(-1);
  if (last?.ok) return 0;
  return last?.error && last.error.code !== STEP_FAILED ? 2 : 1;
}

/** The chain's own `--timeout` and `--all` apply to each of its steps. */
function chainFromInput({ timeout, all }: Record<string, string | undefined>) {
  const text = fstatSync(0).isCharacterDevice() ? '' : decode(readLimited('-', LARGEST_CHAIN, 'The chain'));
  return parseChain(text).map((step) => ({ ...step, flags: { timeout, all, ...step.flags } }));
}
