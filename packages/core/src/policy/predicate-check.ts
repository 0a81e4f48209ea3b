import type { ASTNode } from '@marcbachmann/cel-js';
import { messageOf } from '../errors.ts';
import { LIMITS, tooLarge } from '../limits.ts';
import { suggest } from '../text.ts';
import { CHANGE_FIELDS, CHECK_FIELDS, predicateLanguage } from './predicate.ts';
import type { Predicate } from './types.ts';

const NAMES = ['change', 'checks', 'branch', 'author', 'actor', 'touches'].concat(
  Object.keys(CHANGE_FIELDS),
  Object.keys(CHECK_FIELDS),
);

/** What is wrong with a predicate, found without running it. */
export function predicateFaults(source: string, checkIds: string[]): string[] {
  if (Buffer.byteLength(source) > LIMITS.predicateBytes) {
    return [`is too long. ${tooLarge('A predicate', LIMITS.predicateBytes).message}`];
  }
  const dashed = checkIds.find((id) => id.includes('-') && source.includes(`checks.${id}`));
  if (dashed) return [`reads as a subtraction. Write checks["${dashed}"].`];

  const { valid, type, error } = predicateLanguage().check(source);
  if (!valid) {
    const [cause = ''] = messageOf(error).split('\n');
    const unknown = /(?:Unknown variable|No such key): (\w+)|overload for '\w+\.(\w+)\(/.exec(cause);
    const word = unknown?.[1] ?? unknown?.[2];
    return [
      `is not a valid predicate: ${cause}.${word && !NAMES.includes(word) ? ` ${suggest(word, NAMES)}` : ''}`,
    ];
  }
  if (type !== 'bool' && type !== 'dyn') return [`must give true or false, but gives ${type}.`];
  const unknown = describePredicate(source, checkIds).reads.filter((id) => !checkIds.includes(id));
  return unknown.map((id) => `reads the check "${id}", which no stage has. ${suggest(id, checkIds)}`);
}

export function describePredicate(source: string, checkIds: string[]): Predicate {
  const nodes = [...walk(predicateLanguage().parse(source).ast)];
  const isName = (node: ASTNode, name: string) => node.op === 'id' && node.args === name;
  const named = nodes.flatMap((node) => {
    if (node.op === '.' && isName(node.args[0], 'checks')) return [node.args[1]];
    const indexed = node.op === '[]' && isName(node.args[0], 'checks') ? node.args[1] : undefined;
    return indexed?.op === 'value' ? [String(indexed.args)] : [];
  });
  // Any other use, such as `checks.all(..)`, may look at every check.
  const readsAll = nodes.filter((node) => isName(node, 'checks')).length > named.length;
  return {
    source,
    reads: [...new Set([...named, ...(readsAll ? checkIds : [])])],
    usesActor: nodes.some((node) => isName(node, 'actor')),
  };
}

function* walk(value: unknown): Generator<ASTNode> {
  if (Array.isArray(value)) for (const item of value) yield* walk(item);
  else if (typeof value === 'object' && value !== null && 'op' in value) {
    yield value as ASTNode;
    yield* walk((value as ASTNode).args);
  }
}
