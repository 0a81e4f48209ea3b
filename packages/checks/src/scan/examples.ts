import type { Finding, Repo } from '@gstack/core';
import type { Rule } from './rule-schema.ts';
import { loadRules } from './rules.ts';
import { scannerFor } from './scanner.ts';

const SUFFIXES = { javascript: 'ts', python: 'py', go: 'go' };

/** Holds every rule to its own examples: each bad one must be found, and no good one. */
export async function testRules(repo: Repo | undefined): Promise<{ examples: number; findings: Finding[] }> {
  const findings: Finding[] = [];
  let examples = 0;
  for (const rule of await loadRules(repo)) {
    const complain = (message: string, quote?: string) =>
      findings.push({ rule: rule.id, severity: 'high', message, file: rule.source, quote });
    if (!rule.examples) complain('This rule has no examples.');
    for (const [kind, list] of Object.entries(rule.examples ?? {})) {
      for (const example of list) {
        const { file, text } = typeof example === 'string' ? { file: undefined, text: example } : example;
        examples++;
        if ((await finds(rule, text, file)) === (kind === 'bad')) continue;
        complain(kind === 'bad' ? 'It misses a bad example.' : 'It flags a good example.', text.trim());
      }
    }
  }
  return { examples, findings };
}

async function finds(rule: Rule, text: string, file: string | undefined): Promise<boolean> {
  // An example with no file name of its own stands for a file that the rule applies to.
  const scan = scannerFor([file ? rule : { ...rule, paths: undefined }]);
  const path = file ?? `main.${'language' in rule ? SUFFIXES[rule.language] : 'txt'}`;
  const hits = await scan({ path, size: text.length, bytes: Buffer.from(text) });
  return hits.some((hit) => hit.rule === rule.id);
}
