import { type Call, UNKNOWN } from '../shell/call.ts';
import { scriptCall } from '../shell/package-scripts.ts';
import { readLine } from '../shell/read-line.ts';
import { afterWords } from '../shell/wrappers.ts';

/**
 * The call that is a command named in the policy, such as `npm run deploy`. It may go through another package
 * manager or wrapper, and have more arguments.
 */
export function findDeclared(command: string, calls: readonly Call[]): Call | undefined {
  const wanted = readLine(command, UNKNOWN).calls.filter(
    (call) => (scriptCall(call) || !call.delegates) && !(call.parent && scriptCall(call.parent)),
  );
  const found = wanted.map((each) => calls.find((call) => isInstance(call, each)));
  return found.includes(undefined) ? undefined : found.at(-1);
}

function isInstance(call: Call, declared: Call): boolean {
  const [program, ...words] = spelling(declared);
  const [name, ...args] = spelling(call);
  if (name !== program || args.includes('--help')) return false;
  const firstOption = words.findIndex((word) => word.startsWith('-'));
  const subcommand = firstOption < 0 ? words : words.slice(0, firstOption);
  return afterWords(args, subcommand) !== undefined && words.every((word) => args.includes(word));
}

function spelling(call: Call): string[] {
  const script = scriptCall(call);
  const words = script ? ['npm', script.script, ...script.args] : [call.name, ...call.args];
  return words.flatMap((word) => (/^--.+=/.test(word) ? word.split('=') : word.replace(/^\.\//, '')));
}
