import { GstackError, LIMITS, shellQuote } from '@gstack/core';
import {
  type Assignment,
  type Command,
  forEachChild,
  type ParsedScript,
  parse,
  type Redirection,
  type SyntaxNode,
} from 'unbash';
import { type Call, type Launch, lineage, pathFrom, programName, UNKNOWN } from './call.ts';
import { launchesOf, someOf } from './launches.ts';
import { peek } from './places.ts';
import { printedBy } from './printed.ts';
import { Scope } from './scope.ts';
import { type Expander, expandText, expandValue, expandWord, listValue } from './words.ts';

export interface Line {
  /** Every program that the line could start, in order, whichever way its conditions fall. */
  calls: Call[];
  /** The first syntax error. The calls are then those of the parts that could be read. */
  error?: string;
}

const MOST_STEPS = 10_000;
const NESTING = /^(If|For|ArithmeticFor|Select|While|Case|Subshell|BraceGroup)$/;

/** Works out what a shell line would run. Nothing is executed. */
export function readLine(text: string, cwd: string): Line {
  const reader = new LineReader();
  reader.visit(parse(text), new Scope(cwd));
  return { calls: reader.calls, error: reader.error };
}

/** Each method returns what the part prints, where that can be told, since a shell or a client may read it next. */
class LineReader {
  readonly calls: Call[] = [];
  error: string | undefined;
  private readonly written = new Map<string, string | undefined>();
  private readonly entered = new Set<SyntaxNode>();
  private depth = 0;
  private steps = 0;

  visit(node: SyntaxNode, scope: Scope): string | undefined {
    if (++this.steps > MOST_STEPS) throw pastLimit(`has more than ${MOST_STEPS} parts`);
    return NESTING.test(node.type) ? this.nested(() => this.follow(node, scope)) : this.follow(node, scope);
  }

  private nested<T>(read: () => T): T {
    if (++this.depth > LIMITS.shellNesting) throw pastLimit(`nests more than ${LIMITS.shellNesting} deep`);
    const result = read();
    this.depth--;
    return result;
  }

  private follow(node: SyntaxNode, scope: Scope): string | undefined {
    switch (node.type) {
      case 'Command':
        return this.command(node, scope);
      case 'Subshell':
        return this.visit(node.body, scope.fork());
      case 'Pipeline':
        return node.commands.reduce((input, stage) => {
          const own = node.commands.length > 1 ? Object.assign(scope.fork(), { input }) : scope;
          return this.visit(stage, own);
        }, scope.input);
      case 'Redirected': {
        const { input, outputs } = scope;
        this.redirect(node.redirects, scope);
        const printed = this.visit(node.command, scope);
        Object.assign(scope, { input, outputs });
        return printed;
      }
      case 'For': {
        const words = node.wordlist?.flatMap((word) => expandWord(word, this.expander(scope)));
        for (const value of someOf(words?.length ? words : [UNKNOWN])) {
          scope.set(node.name.value, value);
          this.visit(node.body, scope);
        }
        return undefined;
      }
      case 'Function':
        scope.functions.set(node.name.value, node.body);
        return undefined;
      case 'CommandExpansion':
      case 'ArithmeticCommandExpansion':
      case 'ProcessSubstitution':
        return this.expander(scope).substitute(node.script);
      default:
        return this.children(node, scope);
    }
  }

  private children(node: SyntaxNode, scope: Scope): string | undefined {
    if (node.type === 'Script') this.error ??= node.errors?.[0]?.message;
    let printed: string | undefined;
    forEachChild(node, (child) => {
      const text = this.visit(child, scope);
      if (text !== undefined) printed = (printed ?? '') + text;
    });
    return printed;
  }

  private expander(scope: Scope): Expander {
    return {
      variable: (name) => scope.get(name),
      substitute: (script: ParsedScript | undefined) =>
        this.nested(() => script && this.visit(script, Object.assign(scope.fork(), { outputs: [] }))),
      pipeFile: (content) => {
        const path = `/dev/fd/${63 + this.written.size}`;
        this.written.set(path, content);
        return path;
      },
    };
  }

  private command(node: Command, scope: Scope): string | undefined {
    const expander = this.expander(scope);
    const argv = [...(node.name ? [node.name] : []), ...node.args].flatMap((word) =>
      word.type === 'Word' ? expandWord(word, expander) : `${word.name}=${assignedValue(word, expander)}`,
    );
    const own = scope.fork();
    for (const item of node.prefix) {
      if (item.type !== 'Assignment') continue;
      own.set(item.name, assignedValue(item, this.expander(own)));
    }
    if (argv.length === 0) scope.env = own.env;
    this.redirect(node.redirects, own);
    if (argv.length === 0 && own.outputs.length === 0) return undefined;

    const printed = this.start(argv, own, scope);
    for (const path of own.outputs) this.written.set(path, printed);
    return own.outputs.length > 0 ? undefined : printed;
  }

  private redirect(redirects: readonly Redirection[], scope: Scope): void {
    const expander = this.expander(scope);
    for (const redirect of redirects) {
      if (redirect.type === 'HereDoc') {
        scope.input = redirect.body.parts ? expandText(redirect.body.parts, expander) : redirect.body.text;
        continue;
      }
      const target = redirect.target ? expandValue(redirect.target, expander) : '';
      const path = pathFrom(scope.cwd, target);
      if (redirect.type === 'HereString') scope.input = target;
      else if (redirect.operator === '<') scope.input = this.read(path);
      else if (!/^(\d+|-|\/dev\/.*)$/.test(target)) scope.outputs = [...scope.outputs, path];
    }
  }

  private read(path: string): string | undefined {
    return this.written.has(path) ? this.written.get(path) : peek(path);
  }

  /** `own` has the command's variables and redirects; `shell` is what a builtin would change. */
  private start([program = '', ...args]: string[], own: Scope, shell: Scope): string | undefined {
    const { cwd, env, input, outputs, remote, parent } = own;
    const call: Call = { name: programName(program), args, cwd, env, input, outputs, remote, parent };
    const launches = launchesOf(call, this.calls, (path) => this.written.get(path));
    this.calls.push(call);
    shell.apply(call);
    if (call.name === 'tee') for (const file of args) this.written.set(pathFrom(cwd, file), input);

    const body = own.functions.get(program);
    if (body && !this.entered.has(body)) {
      call.delegates = true;
      this.entered.add(body);
      own.setParameters(args);
      const printed = this.visit(body, own);
      this.entered.delete(body);
      return printed;
    }
    const script = this.scriptFor(program, call, shell);
    if (script !== undefined) {
      call.delegates = true;
      return this.nested(() => this.visit(parse(script), own.env === shell.env ? shell : own));
    }
    if (!launches) return printedBy(call, (path) => this.read(path));
    call.delegates = true;
    return launches.map((launch) => this.launch(launch, call, own)).at(-1);
  }

  /** Text that the shell itself would run in place of the command. */
  private scriptFor(program: string, { name, args, cwd }: Call, shell: Scope): string | undefined {
    if (name === 'eval') return args.join(' ');
    if (name === 'trap') return args[0];
    if (name === 'source' || name === '.') return this.written.get(pathFrom(cwd, args[0] ?? ''));
    const alias = shell.aliases.get(program);
    shell.aliases.delete(program);
    if (alias !== undefined) return [alias, ...args.map(shellQuote)].join(' ');
    return program.includes('/') ? this.written.get(pathFrom(cwd, program)) : undefined;
  }

  private launch(launch: Launch, parent: Call, from: Scope): string | undefined {
    // An alias or a script that runs itself has shown all that it does. An alias gains arguments on each round.
    const same = ({ name, args, cwd, input }: Call) =>
      name === parent.name &&
      cwd === parent.cwd &&
      input === parent.input &&
      (name === 'git' || args.length === parent.args.length) &&
      args.every((arg, at) => arg === parent.args[at]);
    if (lineage(parent).slice(1).some(same)) return undefined;

    const scope = Object.assign(from.fork(), { parent, outputs: [], remote: from.remote || !!launch.remote });
    scope.cwd = launch.remote ? '${REMOTE}' : pathFrom(from.cwd, launch.cwd ?? '.');
    for (const [name, value] of Object.entries(launch.env ?? {})) scope.set(name, value);
    if (launch.parameters) scope.setParameters(launch.parameters);
    return this.nested(() =>
      launch.argv ? this.start(launch.argv, scope, scope) : this.visit(parse(launch.script ?? ''), scope),
    );
  }
}

function assignedValue({ value }: Assignment, expander: Expander): string {
  if (value.type === 'Word') return expandValue(value, expander);
  return listValue(value.elements.flatMap((word) => expandWord(word, expander)));
}

function pastLimit(what: string): GstackError {
  return new GstackError('limit', `This line ${what}, which is over the limit.`, {
    fix: 'Run it as several simpler commands.',
  });
}
