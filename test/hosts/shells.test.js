import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { LINTED, project } from '../support/project.js';
import { CLI } from '../support/sandbox.js';

// Each prints what the shell would offer after the line in $LINE.
const SHELLS = {
  bash: 'eval "$(gstack completions bash)"; read -ra COMP_WORDS <<< "$LINE"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _gstack gstack; printf "%s\\n" "${COMPREPLY[@]}"',
  zsh: 'compdef() { :; }; compadd() { print -l -- ${(P)2}; }; eval "$(gstack completions zsh)"; words=(${=LINE}); CURRENT=$#words; _gstack',
  fish: 'gstack completions fish | source; complete -C "$LINE"',
};

test.each(Object.keys(SHELLS))('%s completes commands, options, choices and checks', (shell) => {
  const sandbox = machine();
  const repo = project(sandbox, LINTED, {
    '.gstack/roles/privacy.md': '---\nname: privacy\ndescription: Ours.\n---\nLook.\n',
  });
  symlinkSync(CLI, sandbox.at('bin').path('gstack'));
  const offered = (LINE) =>
    repo
      .run([shell, '-c', SHELLS[shell]], { env: { LINE, PATH: `${sandbox.path('bin')}:${repo.env.PATH}` } })
      .stdout.trim();
  const lines = [
    'gstack appr',
    'gstack run --fo',
    'gstack gate pu',
    'gstack run lin',
    'gstack ledger ver',
    'gstack key add --for app',
    'gstack brief priv',
  ];
  expect(lines.map(offered)).toEqual([
    'approve',
    '--force',
    'push',
    'lint',
    'verify',
    'approvals',
    'privacy',
  ]);
});
