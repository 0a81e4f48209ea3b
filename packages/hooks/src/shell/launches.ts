import { type Call, type Launch, pathFrom, UNKNOWN } from './call.ts';
import { parseFind } from './find.ts';
import { gitLaunches } from './git-call.ts';
import { inlineCode } from './interpreters.ts';
import { parseOptions } from './options.ts';
import { packageScripts } from './package-scripts.ts';
import { fromPowerShell } from './powershell.ts';
import type { FileReader } from './printed.ts';
import { unwrap } from './wrappers.ts';

export const SHELLS = ['sh', 'bash', 'zsh', 'dash', 'ksh', 'ash', 'fish'];
const MOST_ITEMS = 64;

/** What a call starts in its turn. `written` gives the files that the line itself has written. */
export function launchesOf(call: Call, earlier: readonly Call[], written: FileReader): Launch[] | undefined {
  const { name, args } = call;
  if (SHELLS.includes(name)) return shellScript(call, written);
  switch (name) {
    case 'git':
      return gitLaunches(call, earlier);
    case 'git-commit':
    case 'git-push':
      return [{ argv: [...name.split('-'), ...args] }];
    case 'find': {
      const { commands, matches } = parseFind(args);
      return commands.length > 0 ? commands.flatMap((argv) => eachItem(argv, '{}', matches)) : undefined;
    }
    case 'xargs':
    case 'parallel':
      return fromInput(call);
    case 'su':
    case 'runuser':
    case 'script':
    case 'nix-shell': {
      const script = parseOptions(args, '-c= --command= --run=').value('-c', '--command', '--run');
      return script === undefined ? undefined : [{ script }];
    }
    case 'pwsh':
    case 'powershell':
    case 'cmd': {
      const flagAt = args.findIndex((arg) => /^(-c|-command|\/c)$/i.test(arg));
      return flagAt < 0 ? undefined : [{ script: fromPowerShell(args.slice(flagAt + 1).join(' ')) }];
    }
    case 'python':
    case 'python3':
    case 'node':
      return inlineCode(call) ?? programFile(call);
    case 'concurrently':
      return parseOptions(args, '-n= --names= -c=').operands.map((script) => ({ script }));
    default:
      return inlineCode(call) ?? unwrap(call) ?? packageScripts(call);
  }
}

function shellScript({ args, cwd, input }: Call, written: FileReader): Launch[] | undefined {
  const options = parseOptions(args, '-o= -O= --rcfile=', { leading: true });
  const [first, ...rest] = options.operands;
  if (options.has('-n')) return undefined;
  if (options.has('-c')) return [{ script: first ?? '', parameters: rest.slice(1) }];
  const fromFile = first !== undefined && first !== '-' && !options.has('-s');
  const script = fromFile ? written(pathFrom(cwd, first)) : input;
  if (script !== undefined) return [{ script, parameters: rest }];
  // A script on disk is a program like any other, and may be one that a rule names.
  return fromFile ? [{ argv: options.operands }] : undefined;
}

/** `python manage.py flush`, `python -m alembic` and `node ace` run a program that a rule may name. */
function programFile({ args }: Call): Launch[] | undefined {
  const options = parseOptions(args, '-m= -c= -e= -p= -r= -W= -X= --import= --require=', { leading: true });
  if (options.has('-c', '-e', '-p', '--eval')) return undefined;
  const argv = options.has('-m') ? args.slice(args.indexOf('-m') + 1) : options.operands;
  return argv.length > 0 ? [{ argv }] : undefined;
}

function fromInput({ args, input }: Call): Launch[] | undefined {
  const spec = '-I= -i? -n= -P= -L= -d= -a= -s= -E= -j= --max-args= --max-procs= --delimiter=';
  const options = parseOptions(args, spec, { leading: true });
  const [argv, listed] = splitAt(options.operands, ':::');
  if (argv.length === 0) return undefined;
  const placeholder = options.value('-I', '-i', '--replace') ?? '{}';
  const replaces = argv.some((arg) => arg.includes(placeholder));
  const items = listed ?? (input ?? UNKNOWN).trim().split(replaces ? '\n' : /\s+/);
  return replaces ? eachItem(argv, placeholder, items) : [{ argv: [...argv, ...items] }];
}

function splitAt(words: string[], separator: string): [string[], string[] | undefined] {
  const at = words.indexOf(separator);
  return at < 0 ? [words, undefined] : [words.slice(0, at), words.slice(at + 1)];
}

function eachItem(argv: string[], placeholder: string, items: string[]): Launch[] {
  return someOf(items).map((item) => ({ argv: argv.map((arg) => arg.replaceAll(placeholder, () => item)) }));
}

/** A long list is cut short, with an unknown value standing for the rest. */
export function someOf(items: string[]): string[] {
  return items.length > MOST_ITEMS ? [...items.slice(0, MOST_ITEMS), UNKNOWN] : items;
}
