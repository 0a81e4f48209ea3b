import { GstackError } from '@gstack/core';
import { runShim } from '@gstack/hooks';
import { note, print } from '../output/terminal.ts';

const HELP = `Usage: gstack shim <host> [event]

Answers a coding agent's hook, whose payload is on standard input. \`gstack init\` sets this up.
It denies with exit 2 and the reason on stderr, and passes with a silent exit 0.

Example:
  echo '{"tool_name":"Bash","tool_input":{"command":"git commit -n"}}' | gstack shim claude`;

export async function run([host, event]: string[]): Promise<number> {
  if (host === '--help' || host === '-h' || event === '--help') {
    print(HELP);
    return 0;
  }
  if (host === undefined) throw new GstackError('usage', 'Name the host.', { fix: 'gstack shim claude' });
  const { exitCode, stdout, stderr } = await runShim(host, event);
  if (stdout) print(stdout);
  if (stderr) note(stderr);
  return exitCode;
}
