// One reviewer, one part: from the prompt to an answer that has been held to the code.
import { type Context, type Finding, GstackError, MASK, maskSecrets, printable } from '@gstack/core';
import { answerSchema, locateFindings, parseAnswerJson, validateAnswer } from '@gstack/sprint';
import * as z from 'zod';
import type { Budget } from './budget.ts';
import { type Ask, type Reply, type Reviewer, type ReviewerKind, totalOf, type Usage } from './reviewer.ts';

/** What a record says of a reviewer. */
export interface Witness extends Usage {
  reviewer: string;
  kind: ReviewerKind;
  model?: string;
}

export interface Opinion {
  by: Witness;
  summary: string;
  findings: Finding[];
  dismissed: { id: string; reason: string }[];
}

export interface Sitting {
  context: Context;
  folder(): string;
  timeoutMs: number;
  budget: Budget;
}

const KINDS: Record<ReviewerKind, () => Promise<{ ask: Ask }>> = {
  claude: () => import('./kinds/claude.ts'),
  codex: () => import('./kinds/codex.ts'),
  gemini: () => import('./kinds/gemini.ts'),
  anthropic: () => import('./kinds/anthropic.ts'),
  openai: () => import('./kinds/openai.ts'),
  command: () => import('./kinds/command.ts'),
};

const replySchema = answerSchema.omit({ ticket: true });

export const HOW_TO_ANSWER = `## Answer
You can read the code around the change, and can change nothing. ${MASK} stands where a secret was.
Reply with one JSON object and nothing else. With nothing to report, give an empty list of findings.
{"summary":"..","findings":[{"rule":"a-short-name","severity":"critical|high|medium|low","confidence":8,"file":"..","line":1,"quote":"text copied from that file","message":".."}]}`;

/** Throws a GstackError when there is no answer: 'input' if the reviewer gave a bad one, else it could not be asked. */
export async function consult(sitting: Sitting, reviewer: Reviewer, prompt: string): Promise<Opinion> {
  const replies: Reply[] = [];
  const answerTo = async (text: string) => {
    const reply = await call(sitting, reviewer, text);
    replies.push(reply);
    if ('failure' in reply)
      throw new GstackError('tool', `${reviewer.name} failed: ${excerpt(reply.failure)}`);
    return dataIn(reviewer, reply.text);
  };

  let answer = checked(sitting.context, await answerTo(prompt));
  // A slip in a field or a quote is common, and is mended once it is pointed out.
  if (answer instanceof GstackError)
    answer = checked(sitting.context, await answerTo(`${prompt}\n\n## Your last try\n${answer.message}`));
  if (answer instanceof GstackError)
    throw new GstackError('input', `${reviewer.name}: ${excerpt(answer.message)}`);
  const model = replies.at(-1)?.model ?? reviewer.model;
  return { ...answer, by: { reviewer: reviewer.name, kind: reviewer.kind, model, ...totalOf(replies) } };
}

function call({ budget, ...sitting }: Sitting, reviewer: Reviewer, prompt: string): Promise<Reply> {
  const refusal = budget.refusal(prompt);
  if (refusal) throw new GstackError('limit', refusal);
  return budget.pay(prompt, async () => {
    const { ask } = await KINDS[reviewer.kind]();
    const schema = z.toJSONSchema(replySchema, { target: 'draft-7' });
    const reply = await ask(reviewer, { ...sitting, prompt, schema, left: budget.left() });
    const { price } = reviewer;
    if (!price || reply.inputTokens === undefined) return reply;
    return {
      ...reply,
      costUsd: (reply.inputTokens * price.input + (reply.outputTokens ?? 0) * price.output) / 1e6,
    };
  });
}

function dataIn({ name }: Reviewer, text: string): unknown {
  // A model with no way to be held to a schema tends to say a word before its JSON.
  const blocks = text.match(/^```json[ \t\r]*\n[\s\S]*?\n```/gm) ?? [];
  try {
    return parseAnswerJson(blocks.length === 1 ? (blocks[0] ?? '') : text);
  } catch (cause) {
    const message = text.trim()
      ? `answered in prose, and not with findings: ${excerpt(text)}`
      : 'gave no answer';
    throw new GstackError('input', `${name} ${message}`, { cause });
  }
}

function checked(context: Context, data: unknown): Omit<Opinion, 'by'> | GstackError {
  try {
    const { summary, findings, dismissed = [] } = validateAnswer(replySchema, data);
    // The file does not hold the mask, so such a quote could not be found in it.
    const quotable = findings.map((each) =>
      each.quote?.includes(MASK) ? { ...each, quote: undefined } : each,
    );
    const located = locateFindings(context, quotable).map(({ anchor: _anchor, ...finding }) => finding);
    return { summary: maskSecrets(summary), findings: located, dismissed };
  } catch (error) {
    if (error instanceof GstackError) return error;
    throw error;
  }
}

function excerpt(text: string): string {
  return printable(maskSecrets(text.trim().slice(0, 5000)).replace(/\s+/g, ' ').slice(0, 300));
}
