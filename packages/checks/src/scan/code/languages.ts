import { posix } from 'node:path';

/** The node kinds by which a value is followed through one grammar. */
export interface Language {
  name: 'javascript' | 'python' | 'go';
  grammar: string;
  functions: string[];
  /** What a declaration is local to, besides functions. */
  blocks: string[];
  /** Kinds that give a name a value, each with the fields for the two and whether it declares the name. */
  bindings: Record<string, { name: string; value: string; declares?: true }>;
  call: string;
  conditions: string[];
}

const assigns = { name: 'left', value: 'right' };
const declares = { ...assigns, declares: true } as const;
const named = { name: 'name', value: 'value', declares: true } as const;

const javascript: Language = {
  name: 'javascript',
  grammar: 'JavaScript',
  functions: [
    ...['function_declaration', 'function_expression', 'arrow_function', 'method_definition'],
    ...['generator_function', 'generator_function_declaration'],
  ],
  blocks: ['statement_block', 'for_statement', 'for_in_statement'],
  bindings: {
    variable_declarator: named,
    assignment_expression: assigns,
    augmented_assignment_expression: assigns,
    for_in_statement: declares,
    import_specifier: { name: 'alias', value: 'name', declares: true },
  },
  call: 'call_expression',
  conditions: ['if_statement', 'ternary_expression'],
};

const python: Language = {
  name: 'python',
  grammar: 'python',
  functions: ['function_definition', 'lambda'],
  blocks: [],
  bindings: {
    assignment: declares,
    augmented_assignment: assigns,
    for_statement: declares,
    for_in_clause: declares,
  },
  call: 'call',
  conditions: ['if_statement', 'assert_statement'],
};

const go: Language = {
  name: 'go',
  grammar: 'go',
  functions: ['function_declaration', 'method_declaration', 'func_literal'],
  blocks: ['block'],
  bindings: {
    short_var_declaration: declares,
    var_spec: named,
    const_spec: named,
    assignment_statement: assigns,
    range_clause: declares,
  },
  call: 'call_expression',
  conditions: ['if_statement'],
};

const typescript = { ...javascript, grammar: 'TypeScript' };

const BY_SUFFIX: Record<string, Language> = {
  ...{ '.js': javascript, '.jsx': javascript, '.mjs': javascript, '.cjs': javascript },
  ...{ '.ts': typescript, '.mts': typescript, '.cts': typescript, '.tsx': { ...javascript, grammar: 'Tsx' } },
  ...{ '.py': python, '.go': go },
};

export function languageOf(path: string): Language | undefined {
  return BY_SUFFIX[posix.extname(path).toLowerCase()];
}
