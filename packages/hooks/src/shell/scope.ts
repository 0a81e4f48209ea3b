import { homedir, tmpdir } from 'node:os';
import type { SyntaxNode } from 'unbash';
import { type Call, pathFrom } from './call.ts';
import { listValue } from './words.ts';

const LONGEST_VALUE = 65_536;

/** The state of one shell, as far as the line shows it. */
export class Scope {
  cwd: string;
  /** Replaced, never changed, so that a call keeps the variables of its own moment. */
  env: ReadonlyMap<string, string> = new Map();
  functions = new Map<string, SyntaxNode>();
  aliases = new Map<string, string>();
  input: string | undefined;
  outputs: string[] = [];
  remote = false;
  parent: Call | undefined;
  private folders: string[] = [];

  constructor(cwd: string) {
    this.cwd = cwd;
  }

  /** A subshell: nothing that it changes comes back. */
  fork(): Scope {
    return Object.assign(new Scope(this.cwd), this, {
      functions: new Map(this.functions),
      aliases: new Map(this.aliases),
      folders: [...this.folders],
    });
  }

  get(name: string): string | undefined {
    if (name === 'PWD') return this.cwd;
    const value = this.env.get(name === '*' ? '@' : name);
    if (value !== undefined) return value;
    if (name === 'HOME') return homedir();
    return name === 'TMPDIR' ? tmpdir() : undefined;
  }

  set(name: string, value: string | undefined): void {
    const env = new Map(this.env);
    // A value that doubles on every line would fill the memory.
    if (value === undefined || value.length > LONGEST_VALUE) env.delete(name);
    else env.set(name, value);
    this.env = env;
  }

  setParameters(values: string[]): void {
    this.set('@', listValue(values));
    for (let at = 0; at < 9; at++) this.set(String(at + 1), values[at]);
  }

  /** Follows a builtin that changes the shell itself. */
  apply({ name, args }: Call): void {
    const operands = args.filter((arg) => !/^-./.test(arg));
    if (name === 'cd' || name === 'pushd') {
      if (name === 'pushd') this.folders.push(this.cwd);
      const [target = '~'] = operands;
      const next = target === '-' ? (this.get('OLDPWD') ?? '${OLDPWD}') : pathFrom(this.cwd, target);
      this.set('OLDPWD', this.cwd);
      this.cwd = next;
    } else if (name === 'popd') {
      this.cwd = this.folders.pop() ?? this.cwd;
    } else if (name === 'unset') {
      for (const variable of operands) this.set(variable, undefined);
    } else if (name === 'read') {
      for (const variable of operands) this.set(variable, this.input?.trim().split('\n', 1)[0]);
    } else if (['export', 'declare', 'typeset', 'local', 'readonly', 'alias'].includes(name)) {
      for (const operand of operands) {
        const [, key, value = ''] = /^([\w-]+)=(.*)$/s.exec(operand) ?? [];
        if (key && name === 'alias') this.aliases.set(key, value);
        else if (key) this.set(key, value);
      }
    }
  }
}
