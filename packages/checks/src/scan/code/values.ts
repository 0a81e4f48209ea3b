// Takes an expression apart into fixed text and the values that go into it, through local variables.
import type { SgNode } from '@ast-grep/napi';
import type { CodeRule } from '../rule-schema.ts';
import { type Bindings, fieldOf, kindOf } from './bindings.ts';

export interface Value {
  node: SgNode;
  /** It is joined with other text on its way. */
  built: boolean;
  /** It comes from an HTTP request, or from a page's address. */
  request: boolean;
}

export interface Parts {
  text: string;
  values: Value[];
}

const TEXT = /^(string_fragment|string_content|interpreted_string_literal|raw_string_literal)$/;
const FIXED =
  /^(number|integer|float|int_literal|true|false|null|none|nil|undefined|regex|comment|string_start|string_end|escape_sequence|unary_expression|update_expression|format_specifier|type_conversion)$|_type$|type_identifier/;
const JOINS = /^(template_string|string|concatenated_string)$/;
const HOLDS =
  /^(template_substitution|interpolation|parenthesized_expression|non_null_expression|await_expression|await|spread_element|array|list|tuple|set|object|dictionary|arguments|argument_list|expression_list|jsx_expression|composite_literal|literal_value|literal_element|keyed_element|boolean_operator)$/;
const MEMBER =
  /^(member_expression|subscript_expression|attribute|subscript|selector_expression|index_expression)$/;
const FUNCTION = /^(arrow_function|function_expression|lambda|func_literal)$/;
const COMPREHENSION = /^(generator_expression|list_comprehension)$/;

const FORMATS = /^(format|Sprintf|Sprint|concat|replace|replaceAll|substitute)$/;
const CARRIES =
  /^(String|str|text|toString|trim|strip|slice|substring|split|filter|flat|toLowerCase|toUpperCase|lower|upper|decodeURI(Component)?|unquote|unescape|normalize|resolve|abspath|Clean|TrimSpace|append|dedent|fill|repeat|Repeat|from|freeze|keys|values|entries)$/;
const NUMERIC =
  /^(Number|parseInt|parseFloat|int|float|len|Itoa|Atoi|FormatInt|toFixed|floor|ceil|round|now|getTime|Array|range)$/;
// A field such as `user.ID` is in capitals too, so only a capitalised owner or an underscore makes one a constant.
const CONSTANT =
  /^([A-Z]\w*\.)*_*[A-Z][A-Z\d_]+$|\.[A-Z]+_[A-Z\d_]+$|\.length$|^__(dirname|filename|file__)$|^process\.(pid|execPath|platform|arch|env\.\w+)$/;
const MADE_SAFE = /^(escaped|quoted|sanitized|safe)/i;
const REQUEST =
  /\b(req|request|ctx)\.(query|params?|body|headers?|cookies|url|originalUrl|path|args|form|values|json|data|files|get_json|GET|POST|query_params)\b|\b(r|req)\.(URL|FormValue|PostFormValue|PathValue|Header)\b|\bc\.(Query|Param|PostForm)\(|\bsearchParams\.get\(|\blocation\.(hash|search|href)\b/;
// An expression that takes longer than this to follow counts as unknown.
const MOST_STEPS = 300;

const NOTHING: Parts = { text: '', values: [] };

export function partsOf(start: SgNode, bindings: Bindings, rule: Pick<CodeRule, 'safe' | 'trusted'>): Parts {
  const [safe, trusted] = [rule.safe, rule.trusted].map((source) =>
    source ? new RegExp(source, 'i') : undefined,
  );
  let steps = 0;

  const all = (nodes: (SgNode | null | undefined)[]) =>
    merge(nodes.map((node) => (node ? walk(node) : NOTHING)));

  function unknown(node: SgNode, from: Parts = NOTHING): Parts {
    const text = node.text();
    const request = REQUEST.test(text) || from.values.some((value) => value.request);
    const name = text.split('.').at(-1) ?? '';
    const isTrusted = !request && (CONSTANT.test(text) || MADE_SAFE.test(name) || trusted?.test(name));
    return isTrusted || bindings.isValidated(node)
      ? NOTHING
      : { text: '', values: [{ node, built: false, request }] };
  }

  function walk(node: SgNode): Parts {
    const kind = kindOf(node);
    if (FIXED.test(kind) || FUNCTION.test(kind)) return NOTHING;
    if (TEXT.test(kind)) return { text: node.text(), values: [] };
    if (++steps > MOST_STEPS) return { text: '', values: [{ node, built: true, request: false }] };
    const children = () => node.namedChildren();
    if (JOINS.test(kind)) return joined(all(children()));
    // In a query given as an object, only the text is SQL.
    if (kind === 'pair' && /^(values|params|args|bindings)$/.test(fieldOf(node, 'key')?.text() ?? ''))
      return NOTHING;
    if (HOLDS.test(kind)) return all(children());
    if (MEMBER.test(kind)) return member(node);
    if (COMPREHENSION.test(kind)) return all([fieldOf(node, 'body')]);
    if (kind === 'identifier' || kind === 'shorthand_property_identifier') return variable(node);
    if (kind === 'as_expression' || kind === 'satisfies_expression') return all([children()[0]]);
    if (kind === 'pair' || kind === 'keyword_argument') return all([fieldOf(node, 'value')]);
    if (kind === 'ternary_expression') return all(children().slice(1));
    if (kind === 'conditional_expression') return all([children()[0], children()[2]]);
    if (kind === 'binary_expression' || kind === 'binary_operator') return binary(node);
    return kind === 'call_expression' || kind === 'call' ? call(node) : unknown(node);
  }

  function binary(node: SgNode): Parts {
    const operator = fieldOf(node, 'operator')?.text() ?? '';
    const [left, right] = [fieldOf(node, 'left'), fieldOf(node, 'right')];
    // A sum with a number is a number, as in the `$${index + 1}` of a placeholder.
    if (operator === '+' && right && /^(number|integer)$/.test(kindOf(right)) && left?.isNamedLeaf())
      return NOTHING;
    if (operator === '+' || operator === '%') return joined(all([left, right]));
    if (operator === '&&') return all([right]);
    return ['||', '??', '/'].includes(operator) ? all([left, right]) : NOTHING;
  }

  function variable(node: SgNode): Parts {
    const reaching = bindings.reaching(node);
    const parts = merge(reaching.bindings.map(({ value }) => all([value])));
    const isAppended = reaching.bindings.some(({ appends, node }) => appends && !/call/.test(kindOf(node)));
    const known = merge([parts, reaching.outside ? unknown(node) : NOTHING]);
    if (known.values.length === 0) return known;
    if (unknown(node, known).values.length === 0) return { text: known.text, values: [] };
    return isAppended ? joined(known) : known;
  }

  function member(node: SgNode): Parts {
    const [object] = node.namedChildren();
    const owner = all([object]);
    // Whatever the key, a look-up in a fixed table gives one of its entries.
    const isTable = owner.values.length === 0 && (owner.text !== '' || CONSTANT.test(object?.text() ?? ''));
    return isTable ? owner : unknown(node, owner);
  }

  function call(node: SgNode): Parts {
    const [callee, list] = [fieldOf(node, 'function'), fieldOf(node, 'arguments')];
    if (!callee || !list) return unknown(node);
    const [receiver, property] = MEMBER.test(kindOf(callee)) ? callee.namedChildren().filter(isOperand) : [];
    const name = (property ?? callee).text();
    if (NUMERIC.test(name) || (!/^un/i.test(name) && safe?.test(name))) return NOTHING;
    // A tagged template hands its values over apart from its text.
    if (kindOf(list) === 'template_string') return name === 'raw' || name === 'dedent' ? walk(list) : NOTHING;

    const isModule = /^(path|os\.path|filepath|util|fmt|strings|Object|Array|textwrap|sqlalchemy|sa)$/.test(
      receiver?.text() ?? '',
    );
    const own = isModule ? [] : [receiver];
    const args = COMPREHENSION.test(kindOf(list)) ? [list] : list.namedChildren();
    if (name === 'map' && args[0] && FUNCTION.test(kindOf(args[0]))) return mapped(args[0], receiver);
    if (/^join$/i.test(name))
      return /path$/.test(receiver?.text() ?? '') ? all(args) : joined(all([...own, ...args]));
    if (name.startsWith('replace')) return replaced(receiver, args);
    if (FORMATS.test(name)) return joined(all([...own, ...args]));
    if (CARRIES.test(name)) return all(receiver && !isModule ? own : args);
    return unknown(node, all(own));
  }

  function mapped(callback: SgNode, list: SgNode | undefined): Parts {
    const body = fieldOf(callback, 'body');
    const returned =
      body && /block/.test(kindOf(body))
        ? body.findAll('return $A').map((each) => each.getMatch('A'))
        : [body];
    const parts = all(returned);
    return all([list]).values.length === 0 ? { text: parts.text, values: [] } : parts;
  }

  function replaced(receiver: SgNode | undefined, [pattern, replacement]: SgNode[]): Parts {
    const filled = all([replacement]);
    // Escaping or stripping by hand: a class of characters, or a quote, is replaced throughout.
    if (filled.values.length === 0 && /^\/.*[['<].*\/\w*g/.test(pattern?.text() ?? '')) return NOTHING;
    return filled.values.length > 0 ? joined(merge([all([receiver]), filled])) : all([receiver]);
  }

  return walk(start);
}

function isOperand(node: SgNode): boolean {
  return !/optional_chain|comment/.test(kindOf(node));
}

function merge(list: Parts[]): Parts {
  return { text: list.map(({ text }) => text).join(''), values: list.flatMap(({ values }) => values) };
}

function joined({ text, values }: Parts): Parts {
  const built = text !== '' || values.length > 1;
  return { text, values: values.map((value) => ({ ...value, built: value.built || built })) };
}
