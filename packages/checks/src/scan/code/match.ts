import { createRequire } from 'node:module';
import { type NapiConfig, parseAsync, registerDynamicLanguage, type SgNode } from '@ast-grep/napi';
import { GstackError, messageOf, once, packageFile, remembered, type Severity } from '@gstack/core';
import type { CodeRule } from '../rule-schema.ts';
import { type Hit, notScanned } from '../source.ts';
import { Bindings, fieldOf } from './bindings.ts';
import type { Language } from './languages.ts';
import { partsOf } from './values.ts';

interface Code {
  path: string;
  text: string;
  language: Language;
}

/** With its rule's file, and the nodes of the values that it is about. */
type CodeHit = Hit & { source: string; values?: number[] };

// ast-grep takes only one registration in a process.
const loadGrammars = once(() => {
  const load = createRequire(packageFile('dist/gstack.cjs'));
  registerDynamicLanguage({ python: load('./lang-python/index.cjs'), go: load('./lang-go/index.cjs') });
});

const lineOf = (node: SgNode) => node.range().start.line + 1;

export async function codeHits({ path, text, language }: Code, rules: CodeRule[]): Promise<Hit[]> {
  if (!text.trim()) return [];
  if (language.name !== 'javascript') loadGrammars();
  const root = (await parseAsync(language.grammar, text)).root();
  const bindings = new Bindings(root, language);
  const broken = firstFault(root, text);
  const hits = rules.flatMap((rule) =>
    matchesOf(root, rule).flatMap((match): CodeHit[] => {
      const verdict = judge(match, rule, bindings);
      return verdict
        ? [
            {
              rule: rule.id,
              message: rule.message,
              fix: rule.fix,
              source: rule.source,
              file: path,
              line: lineOf(match),
              ...verdict,
            },
          ]
        : [];
    }),
  );
  const message = 'Scanned only in part. It does not parse here.';
  return [...(broken ? [notScanned(path, message, lineOf(broken))] : []), ...distinct(hits)];
}

/** Two rules of one name may both see a value: where it is built into text, and where that text is used. */
function distinct(hits: CodeHit[]): Hit[] {
  const firstSeenBy = new Map<string, string>();
  return hits.flatMap(({ source, values = [], ...hit }) => {
    const seers = values.map((id) => remembered(firstSeenBy, `${hit.rule} ${id}`, () => source));
    return seers.length === 0 || seers.includes(source) ? [hit] : [];
  });
}

/** The parser marks what it skipped as an error, and makes up an empty node for a bracket that it missed. */
function firstFault(root: SgNode, text: string): SgNode | undefined {
  const isBalanced = text.match(/[([{]/g)?.length === text.match(/[)\]}]/g)?.length;
  const madeUp = () => root.findAll({ rule: { regex: '^$' } }).find((node) => !node.isNamed());
  // Looking for empty nodes is slow.
  return root.find({ rule: { kind: 'ERROR' } }) ?? (isBalanced ? undefined : madeUp());
}

function matchesOf(root: SgNode, { rule, constraints, utils, source }: CodeRule): SgNode[] {
  try {
    return root.findAll({ rule, constraints, utils } as NapiConfig);
  } catch (cause) {
    const message = `ast-grep cannot use the rule in ${source}: ${messageOf(cause).replace(/\s+/g, ' ')}`;
    throw new GstackError('policy', message, { fix: `Correct ${source}.`, cause });
  }
}

function judge(
  match: SgNode,
  rule: CodeRule,
  bindings: Bindings,
): Pick<CodeHit, 'severity' | 'identity' | 'lines' | 'values'> | undefined {
  const callee = match.getMatch('CALLEE');
  if (rule.callee && callee && !isCallTo(new RegExp(rule.callee), callee, bindings)) return undefined;
  const { severity: by } = rule;
  if (typeof by === 'string') return { severity: by, identity: match.text() };

  const value = match.getMatch('VALUE');
  if (!value) return undefined;
  const { text, values } = partsOf(value, bindings, rule);
  if (values.length === 0 || (rule.text && !new RegExp(rule.text, 'is').test(text))) return undefined;
  const request = values.some((each) => each.request);
  const built = values.some((each) => each.built);
  const severity: Severity | undefined =
    (request && by.request) || ((built || request) && by.built) || by.any;
  const identity = [text, ...values.map(({ node }) => node.text())].join(' ');
  const nodes = values.map(({ node }) => node);
  return severity && { severity, identity, lines: nodes.map(lineOf), values: nodes.map((node) => node.id()) };
}

function isCallTo(wanted: RegExp, callee: SgNode, bindings: Bindings): boolean {
  const definitions = callee.kind() === 'identifier' ? bindings.reaching(callee).bindings : [];
  const names = definitions.flatMap(({ node, value }) => {
    // In `const { exec: run } = ..`, it is the key that says what `run` is.
    const pairs = fieldOf(node, 'name')?.namedChildren() ?? [];
    const pair = pairs.find((each) => fieldOf(each, 'value')?.text() === callee.text());
    return [value, pair && fieldOf(pair, 'key')];
  });
  return [callee, ...names].some((node) => node && wanted.test(node.text().replace(/\s+/g, '')));
}
