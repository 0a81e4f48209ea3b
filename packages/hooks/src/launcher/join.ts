// How gstack shares a hook script. Our lines come first and hand over to the launcher, which runs the same script
// again as its child. So the script keeps its name and its input, and its `exit` or `exec` cannot skip the gate.
import { ACTIVE_PLAN_FILE, LAUNCHER_FILE, POLICY_FILE } from '@gstack/core';
import { LFS_FRAGMENT } from '../git-hooks/lfs.ts';
import { GIT_HOOKS } from '../git-hooks/table.ts';
import { agentMarkerText } from './prepare-commit-msg.ts';

/** Set it, and a hook prints `PROBE_ANSWER` and fails without running anything. It cannot open a gate. */
export const PROBE_VARIABLE = 'GSTACK_PROBE';
export const PROBE_ANSWER = 'gstack answers, version';

const MISSING = `'gstack: the launcher is missing.' 'Fix: git checkout HEAD -- ${LAUNCHER_FILE}'`;

/** `hook` is a shell word. `shell` is what the script is run with, when not by itself. */
export function joinLines(hook: string, shell = ''): string[] {
  const join = `  exec sh ${LAUNCHER_FILE} join ${hook} '${shell}' "$0" "$@"`;
  if (GIT_HOOKS.some(({ name, agentsOnly }) => name === hook && agentsOnly)) {
    return [
      '# Under a coding agent, or while a plan is under way, runs this script and gstack.',
      `if { [ -n "${agentMarkerText()}\${${PROBE_VARIABLE}-}" ] || [ -e ${ACTIVE_PLAN_FILE} ]; } &&`,
      `  [ "\${GSTACK_JOINED-}" != "$PPID" ] && [ -e ${LAUNCHER_FILE} ]; then`,
      join,
      'fi',
    ];
  }
  return [
    '# Runs this script and the gate. A branch without gstack gets the script alone.',
    `if [ "\${GSTACK_JOINED-}" != "$PPID" ] && { [ -e ${LAUNCHER_FILE} ] || [ -e ${POLICY_FILE} ]; }; then`,
    `  [ -e ${LAUNCHER_FILE} ] || { printf '%s\\n' ${MISSING} >&2; exit 2; }`,
    join,
    'fi',
  ];
}

/** The launcher's side of it. */
export function joinFragment(): string {
  return `
if [ "\${1-}" = join ]; then
  hook=$2 shell=$3 script=$4
  shift 4
  if [ -n "\${${PROBE_VARIABLE}-}" ]; then
    version=$(start --version) && echo "${PROBE_ANSWER} $version"
    exit 1
  fi
  case $script in */*) ;; *) script=./$script ;; esac
  case $hook in
    pre-push)
      # The gate goes first, so that nothing is uploaded for a refused push. Both get all of git's input.
      if [ -t 0 ]; then
        (start hook "$hook" "$@") || exit
        input=.
      else
        input=$(cat; echo .)
        printf %s "\${input%.}" | (start hook "$hook" "$@") || exit
      fi
      export GSTACK_JOINED=$$
      printf %s "\${input%.}" | $shell "$script" "$@" || exit
      ${LFS_FRAGMENT}
      exit ;;
  esac
  # The script goes first: a formatter in it may change what is committed.
  GSTACK_JOINED=$$ $shell "$script" "$@" || exit
  start hook "$hook" "$@"
fi
`;
}
