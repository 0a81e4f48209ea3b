import type { Command } from 'commander';
import { describe } from '../help.ts';
import { JSON_OPTION } from '../project.ts';

// Reading plans needs neither the runner nor the ledger's writer, so each half is loaded when it is asked for.
const reading = () => import('../plans/reading.ts');
const doing = () => import('../plans/doing.ts');

export function define(command: Command): void {
  describe(command, 'Work with plans as contracts, under .planning/.', 'gstack plan waves');
  const add = (name: string, description: string, example: string) =>
    describe(command.command(name), description, `gstack plan ${example}`).option(...JSON_OPTION);

  add('check', 'List every problem in the roadmap and the plans.', 'check').action(async (options) =>
    (await reading()).check(options),
  );
  add('waves', 'Show which plans can run side by side.', 'waves --mermaid')
    .option('--mermaid', 'print a Mermaid chart')
    .action(async (options) => (await reading()).waves(options));
  add('brief', 'Print the least context that a plan needs.', 'brief 04-02')
    .argument('<id>')
    .option('--full', 'do not shrink it to the context budget')
    .action(async (id, options) => (await reading()).brief(id, options));
  add('start', "Limit edits to a plan's files, and mark its commits.", 'start 04-02 --worktree')
    .argument('<id>')
    .option('--worktree', 'work in a new worktree, on the branch plan/ID')
    .action(async (id, options) => (await doing()).start(id, options));
  add(
    'widen',
    "Add files to a plan's list, with the reason.",
    'widen 04-02 src/routes.ts --reason "The new page needs a route"',
  )
    .argument('<id>')
    .argument('<paths...>')
    .requiredOption('--reason <text>', 'why the plan needs them')
    .action(async (id, paths, options) => (await doing()).widen(id, paths, options));
  add(
    'amend',
    "Agree to a plan's edited truths, artifacts and links, with the reason.",
    'amend 04-02 --reason "The test has another name"',
  )
    .argument('<id>')
    .requiredOption('--reason <text>', 'why the promises changed')
    .action(async (id, options) => (await doing()).amend(id, options));
  add('stop', "Put this worktree's plan aside, and lift its limits.", 'stop').action(async (options) =>
    (await doing()).stop(options),
  );
  add('verify', "Check a plan's truths, artifacts and links, and record it.", 'verify 04-02')
    .argument('[id]', 'default: the plan under way')
    .option(
      '--evidence <file>',
      'JSON with what was seen, for each promise that no command checks; - reads standard input',
    )
    .action(async (id, options) => (await doing()).verify(id, options));
  add('finish', 'End a plan that is verified and truly summed up.', 'finish 04-02')
    .argument('[id]', 'default: the plan under way')
    .action(async (id, options) => (await doing()).finish(id, options));
  add('undo', 'Revert the commits of a plan or a phase.', 'undo 04-02')
    .argument('<id>', 'a plan, such as 04-02, or a phase, such as 4')
    .option('--dry-run', 'only say what would be reverted')
    .action(async (id, options) => (await doing()).undo(id, options));
}
