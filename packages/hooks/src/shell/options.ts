/** A command's arguments, read the way getopt and git read them. */
export class Options {
  readonly flags: { name: string; value?: string }[] = [];
  readonly operands: string[] = [];
  /** How many operands came before `--`; undefined when there was none. */
  dashesAt: number | undefined;

  has(...names: string[]): boolean {
    return this.last(...names) !== undefined;
  }

  /** Which of these came last, since `--verify` undoes an earlier `--no-verify`. */
  last(...names: string[]): string | undefined {
    return this.flags.findLast(({ name }) => names.includes(name))?.name;
  }

  values(...names: string[]): string[] {
    return this.flags.flatMap(({ name, value }) =>
      names.includes(name) && value !== undefined ? value : [],
    );
  }

  value(...names: string[]): string | undefined {
    return this.values(...names).at(-1);
  }
}

/**
 * `spec` lists options: `-m=` takes a value, `-u?` takes one only when attached, and a listed long option
 * may be abbreviated. Others are taken as switches. With `leading`, options end at the first operand.
 */
export function parseOptions(args: string[], spec = '', { leading = false } = {}): Options {
  const known = spec.split(/\s+/);
  const options = new Options();
  const rest = args.toReversed();
  for (let word = rest.pop(); word !== undefined; word = rest.pop()) {
    if (word === '--') {
      options.dashesAt = options.operands.length;
      break;
    }
    if (word.startsWith('--')) options.flags.push(readLong(word, known, rest));
    else if (/^-./.test(word)) readCluster(word, known, rest, options);
    else {
      options.operands.push(word);
      if (leading) break;
    }
  }
  for (const word of rest.reverse()) options.operands.push(word);
  return options;
}

function readLong(word: string, known: string[], rest: string[]): { name: string; value?: string } {
  const [, typed = word, attached] = /^([^=]*)=(.*)$/s.exec(word) ?? [];
  const exact = known.find((option) => option === typed || option === `${typed}=`);
  const begun = known.filter((option) => option.startsWith(typed));
  const option = exact ?? (begun.length === 1 ? begun[0] : undefined) ?? typed;
  if (!option.endsWith('=')) return { name: option, value: attached };
  return { name: option.slice(0, -1), value: attached ?? rest.pop() };
}

function readCluster(word: string, known: string[], rest: string[], options: Options): void {
  for (let at = 1; at < word.length; at++) {
    const name = `-${word[at]}`;
    const takesValue = known.includes(`${name}=`);
    if (takesValue || known.includes(`${name}?`)) {
      options.flags.push({ name, value: word.slice(at + 1) || (takesValue ? rest.pop() : undefined) });
      return;
    }
    options.flags.push({ name });
  }
}
