export interface Find {
  /** Patterns that stand for what it finds. */
  matches: string[];
  deletes: boolean;
  /** The commands of its `-exec` actions, with `{}` still in them. */
  commands: string[][];
}

const NAME_TESTS = ['-name', '-iname', '-path', '-ipath', '-wholename'];
const EXEC_ACTIONS = ['-exec', '-execdir', '-ok', '-okdir'];

export function parseFind(args: string[]): Find {
  const rest = args.filter((arg) => !/^-[HLPE]$/.test(arg));
  const firstTest = rest.findIndex((arg) => /^[-(!]/.test(arg));
  const starts = rest.splice(0, firstTest < 0 ? rest.length : firstTest);
  const commands: string[][] = [];
  let names: string[] = [];
  let negated = false;
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (NAME_TESTS.includes(word)) {
      const name = rest.shift() ?? '*';
      if (!negated) names.push(name.replace(/^(\*|\.)\//, ''));
    } else if (word === '-prune' && rest[0] === '-o') {
      names = [];
    } else if (EXEC_ACTIONS.includes(word)) {
      const end = rest.findIndex((arg) => arg === ';' || arg === '+');
      commands.push(rest.splice(0, end < 0 ? rest.length : end));
    }
    negated = word === '!' || word === '-not';
  }
  const matches = (starts.length > 0 ? starts : ['.']).flatMap((start) =>
    (names.length > 0 ? names : ['*']).map((name) => `${start}/**/${name}`),
  );
  return { matches, commands, deletes: args.includes('-delete') && !args.includes('-empty') };
}
