import { isCareful, setCareful } from '@gstack/hooks';
import { Argument, type Command } from 'commander';
import { describe } from '../help.ts';
import { report } from '../output/terminal.ts';
import { JSON_OPTION, openProject } from '../project.ts';

export function define(command: Command): void {
  describe(
    command,
    "Switch the guard against an agent's destructive commands on or off in this worktree, or show it.",
    'gstack careful on',
  )
    .addArgument(new Argument('[state]').choices(['on', 'off']))
    .option(...JSON_OPTION)
    .action(async (state: string | undefined, options: { json?: boolean }) => {
      const { repo, policy } = await openProject();
      if (state) setCareful(repo, policy, state === 'on');
      const careful = isCareful(repo.root, policy);
      const differs = careful === (policy.careful === false);
      report(options, { careful }, () => {
        const where = differs ? ' in this worktree, unlike in gstack.yml' : '';
        return `gstack: careful is ${careful ? 'on' : 'off'}${where}.`;
      });
    });
}
