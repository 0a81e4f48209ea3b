import type { SgNode } from '@ast-grep/napi';
import { once, remembered } from '@gstack/core';
import type { Language } from './languages.ts';

/** A place where a variable gets a value, or has one added to it. */
export interface Binding {
  node: SgNode;
  value: SgNode | null;
  appends: boolean;
  declares: boolean;
  /** Where its value ends in the file. */
  end: number;
}

const MOST_FOLLOWED = 40;
const APPENDS = '^[[:word:]$]+\\.(push|unshift|append|extend|WriteString)$';
// A pattern, a list of what is allowed, a folder that a path must stay in, or a function named for the job.
const VALIDATES = [
  /\.(test|match|fullmatch|MatchString|isdigit|isalnum)\(|isNaN|isInteger|isFinite/,
  /(\b[A-Z_]{2,}|\]|([aA]llow|[vV]alid|[kK]nown)\w*)\.(includes|has)\(|\sin\s+([A-Z_]{2,}|[[({]|\w*allow)/,
  /\.starts[wW]ith\(\w|HasPrefix\([\w.]+, \w|["']\.\.["']/,
  /(valid|safe|allowed)\w*\(/i,
];

const startOf = (node: SgNode) => node.range().start.index;
const endOf = (node: SgNode) => node.range().end.index;
const holds = (outer: SgNode, inner: SgNode) =>
  startOf(outer) <= startOf(inner) && endOf(inner) <= endOf(outer);
export const kindOf = (node: SgNode) => String(node.kind());
export const fieldOf = (node: SgNode, name: string) => node.field(name as never) as SgNode | null;
const namesIn = (node: SgNode | null): string[] => node?.text().match(/[\w$]+/g) ?? [];

/** Answers what a name stands for at some place in one file. */
export class Bindings {
  private readonly root: SgNode;
  private readonly language: Language;
  private readonly scopes = new Map<Binding, number>();

  constructor(root: SgNode, language: Language) {
    this.root = root;
    this.language = language;
  }

  private readonly byName = once(() => {
    const { bindings, call } = this.language;
    const found = new Map<string, Binding[]>();
    const add = (name: string, binding: Omit<Binding, 'end'>) =>
      remembered(found, name, () => []).push({ ...binding, end: endOf(binding.value ?? binding.node) });
    const appending = {
      kind: call,
      has: { field: 'function', regex: APPENDS },
    };
    const any = [...Object.keys(bindings).map((kind) => ({ kind })), appending];
    for (const node of this.root.findAll({ rule: { any } })) {
      const fields = bindings[kindOf(node)];
      if (!fields) {
        const [name = ''] = namesIn(fieldOf(node, 'function'));
        add(name, { node, value: fieldOf(node, 'arguments'), appends: true, declares: false });
        continue;
      }
      const target = fieldOf(node, fields.name);
      if (!target || /member|subscript|attribute/.test(kindOf(target))) continue;
      const appends = fieldOf(node, 'operator')?.text() === '+=';
      const binding = {
        node,
        value: fieldOf(node, fields.value),
        appends,
        declares: fields.declares ?? false,
      };
      for (const name of namesIn(target)) add(name, binding);
    }
    return found;
  });

  /** What may have given the variable its value here. `outside`: it may also be a parameter, or unknown. */
  reaching(use: SgNode): { bindings: Binding[]; outside: boolean } {
    const name = use.text();
    const all = this.byName().get(name) ?? [];
    const declaring = new Set(all.flatMap((each) => (each.declares ? [this.scopeOf(each)] : [])));
    const ancestors = use.ancestors();
    const depth = ancestors.findIndex((node) => declaring.has(node.id()) || this.hasParameter(node, name));
    const scope = ancestors[depth];
    const home = scope ?? this.root;
    const [id, from, to, here] = [home.id(), startOf(home), endOf(home), startOf(use)];
    const own = all.filter((each) =>
      each.declares ? this.scopeOf(each) === id : from < each.end && each.end <= to,
    );
    const before = own.filter(({ end }) => end <= here);
    // A function may run after a later line of the scope around it.
    const isDeferred = ancestors.slice(0, depth).some((node) => this.isFunction(node));
    const bindings = (before.length === 0 && isDeferred ? own : before).slice(-MOST_FOLLOWED);
    const last = bindings.findLastIndex(
      (each) => each.value && !each.appends && alwaysPrecedes(each.node, use),
    );
    if (last >= 0) return { bindings: bindings.slice(last), outside: false };
    return {
      bindings,
      outside: !scope || this.hasParameter(scope, name) || bindings.every(({ value }) => !value),
    };
  }

  /** For each expression whose form a condition tests, where those conditions end. */
  private readonly tests = once(() => {
    const found = new Map<string, number[]>();
    for (const node of this.root.findAll({
      rule: { any: this.language.conditions.map((kind) => ({ kind })) },
    })) {
      const condition = fieldOf(node, 'condition') ?? node;
      if (!VALIDATES.some((pattern) => pattern.test(condition.text()))) continue;
      const words = condition.text().split(/[^\w$.]+/);
      // In `name.startsWith(..)`, it is `name` that is tested.
      for (const word of words.flatMap((each) => [each, each.replace(/\.\w+$/, '')]))
        remembered(found, word, () => []).push(endOf(condition));
    }
    return found;
  });

  /** Whether a condition earlier in the function has tested the value's form. */
  isValidated(use: SgNode): boolean {
    const ends = this.tests().get(use.text());
    if (!ends) return false;
    const inside = use.ancestors().findLast((node) => this.isFunction(node)) ?? this.root;
    const [from, to] = [startOf(inside), startOf(use)];
    return ends.some((end) => from < end && end <= to);
  }

  private isFunction(node: SgNode): boolean {
    return this.language.functions.includes(kindOf(node));
  }

  private hasParameter(node: SgNode, name: string): boolean {
    return (
      this.isFunction(node) &&
      namesIn(fieldOf(node, 'parameters') ?? fieldOf(node, 'parameter')).includes(name)
    );
  }

  private scopeOf(binding: Binding): number {
    return remembered(this.scopes, binding, () => {
      const around = [binding.node, ...binding.node.ancestors()];
      const isVar = around[1] && kindOf(around[1]) === 'variable_declaration';
      const blocks = isVar ? [] : this.language.blocks;
      return (
        around.find((node) => this.isFunction(node) || blocks.includes(kindOf(node))) ?? this.root
      ).id();
    });
  }
}

/** The statement lies in a block that also holds the use, so no branch leads around it. */
function alwaysPrecedes(binding: SgNode, use: SgNode): boolean {
  const wrapper = /^(expression_statement|(lexical|variable|const|var)_declaration|export_statement)$/;
  const around = binding.ancestors().find((node) => !wrapper.test(kindOf(node)));
  return Boolean(
    around && /block|statement_list|program|module|source_file/.test(kindOf(around)) && holds(around, use),
  );
}
