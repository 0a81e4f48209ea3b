import type { SgNode } from '@ast-grep/napi';
import { once, remembered } from '@gstack/core';
import type { Language } from './languages.ts';

/** A place where a variable gets a value, or has one added to it. */
export interface Binding {
  node: SgNode;
  value: SgNode | null;
  appends: boolean;
  declares: boolean;
}

const APPENDS = /^([\w$]+)\.(push|unshift|append|extend|WriteString)$/;
const VALIDATES =
  /\.(test|match|fullmatch|MatchString|includes|has|startsWith|startswith|HasPrefix|Contains|isdigit|isalnum)\(|isNaN|isInteger|isFinite|valid|safe|allowed|\snot in\s/i;

export const startOf = (node: SgNode) => node.range().start.index;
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
    const add = (name: string, binding: Binding) => remembered(found, name, () => []).push(binding);
    const appending = {
      kind: call,
      has: { field: 'function', regex: APPENDS.source.replace('\\w$', '\\w\\$') },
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
    const ancestors = use.ancestors();
    const scope = ancestors.find(
      (node) =>
        this.hasParameter(node, name) ||
        all.some((each) => each.declares && this.scopeOf(each) === node.id()),
    );
    const home = scope ?? this.root;
    const isOwn = (each: Binding) =>
      each.declares ? this.scopeOf(each) === home.id() : holds(home, each.node);
    // A function may run after a later line of the scope around it.
    const isDeferred = ancestors.some(
      (node) => this.isFunction(node) && node.id() !== home.id() && holds(home, node),
    );
    const own = all.filter(isOwn);
    const before = own.filter(({ node, value }) => endOf(value ?? node) <= startOf(use));
    const bindings = before.length === 0 && isDeferred ? own : before;
    const last = bindings.findLastIndex(
      (each) => each.value && !each.appends && alwaysPrecedes(each.node, use),
    );
    if (last >= 0) return { bindings: bindings.slice(last), outside: false };
    return {
      bindings,
      outside: !scope || this.hasParameter(scope, name) || bindings.every(({ value }) => !value),
    };
  }

  /** Whether a condition earlier in the function has tested the value's form. */
  isValidated(use: SgNode): boolean {
    const inside = use.ancestors().findLast((node) => this.isFunction(node)) ?? this.root;
    const text = use.text();
    const any = this.language.conditions.map((kind) => ({ kind }));
    return inside.findAll({ rule: { any } }).some((node) => {
      const condition = fieldOf(node, 'condition') ?? node;
      if (endOf(condition) > startOf(use)) return false;
      const words = condition.text();
      return (
        VALIDATES.test(words) && words.split(/[^\w$.]+/).some((word) => `${word}.`.startsWith(`${text}.`))
      );
    });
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
