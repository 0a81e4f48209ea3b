import { findRepo, GstackError, loadPolicy } from '@gstack/core';
import type { Command } from 'commander';

// Each script asks the gstack that was typed, so it follows the version and the policy of each project.
export const COMPLETION_SCRIPTS = {
  bash: `_gstack() {
  local IFS=$'\\n'
  COMPREPLY=($("$1" completions bash --after -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _gstack gstack`,
  zsh: `_gstack() {
  local -a found
  found=(\${(f)"$("\${words[1]}" completions zsh --after -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _gstack gstack`,
  fish: `function __gstack_complete
  set -l typed (commandline -opc)
  set -l current (commandline -ct)
  $typed[1] completions fish --after -- $typed[2..] "$current" 2>/dev/null
end
complete -c gstack -a '(__gstack_complete)'`,
};

/** What may stand for the last of the words, which is still being typed. */
export async function complete(program: Command, words: string[]): Promise<string[]> {
  const typed = words.at(-1) ?? '';
  const before = words.slice(0, -1);
  const command = before.reduce(
    (parent, word) => parent.commands.find((each) => each.name() === word) ?? parent,
    program,
  );
  const candidates = await candidatesFor(command, before.at(-1), typed);
  return [...new Set(candidates)].filter((word) => word.startsWith(typed));
}

async function candidatesFor(
  command: Command,
  previous: string | undefined,
  typed: string,
): Promise<string[]> {
  const help = command.createHelp();
  const option = command.options.find(
    ({ long, short, required }) => required && previous && [long, short].includes(previous),
  );
  if (option) return option.argChoices ?? [];
  if (typed.startsWith('-')) return help.visibleOptions(command).flatMap(({ long }) => long ?? []);
  const [argument] = command.registeredArguments;
  const subcommands = help.visibleCommands(command).map((each) => each.name());
  return [...subcommands, ...(argument?.argChoices ?? (await policyNames(argument?.name() ?? '')))];
}

async function policyNames(kind: string): Promise<string[]> {
  const repo = ['names', 'check', 'role'].includes(kind) && findRepo();
  if (!repo) return [];
  try {
    const { checks, stages, roles } = await loadPolicy(repo);
    if (kind === 'role') return roles.flatMap(({ name, aliases }) => [name, ...aliases]);
    return [
      ...checks.map(({ id }) => id),
      ...(kind === 'names' ? stages.filter((name) => /^[\w-]+$/.test(name)) : []),
    ];
  } catch (error) {
    // The command itself will say what is wrong with the policy.
    if (error instanceof GstackError) return [];
    throw error;
  }
}
