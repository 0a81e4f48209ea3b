import { LAUNCHER_FILE, POLICY_FILE } from '@gstack/core';
import type { Hook, HookEvent, Host } from './host.ts';

/** The events that the shim answers. */
const EVENTS: HookEvent[] = ['pre-tool', 'post-tool', 'session-start', 'stop'];

/** A host lets the call through when its own time is up, so the shim gives its answer well before. */
export const SHIM_DEADLINE_SECONDS = 20;

export function hooksOf(host: Host): Hook[] {
  return EVENTS.flatMap((event) => {
    const name = host.events[event];
    if (name === undefined) return [];
    const matcher = event === 'pre-tool' ? [...host.tools.shell, ...host.tools.edit].join('|') : undefined;
    return {
      event: name,
      command: hookCommand(host, event),
      powershell: `${throughGit(host, event)}; exit $LASTEXITCODE`,
      matcher,
      timeoutSeconds: 3 * SHIM_DEADLINE_SECONDS,
    };
  });
}

const CLIMB = `until [ -e ${POLICY_FILE} ] || [ . -ef .. ]; do cd .. || break; done`;
// A host takes a missing script for a pass, or else blocks every tool. Neither will do.
const MISSING = `gstack: the launcher is missing. Fix: git checkout HEAD -- ${LAUNCHER_FILE}`;

/** Finds the launcher from any folder of the project. It names no absolute path, so the file can be tracked. */
export function hookCommand(host: Host, event: HookEvent): string {
  if (host.hookShell === 'any') return throughGit(host, event);
  const start = host.projectVariable ? `cd "\${${host.projectVariable}:-.}"; ` : '';
  return start + shellText(host, event, `grep -Eq 'git [^"]*(commit|push)'; then echo '${MISSING}'`);
}

/**
 * One line for sh and PowerShell alike: git runs an alias in its own sh, which on Windows is not on PATH.
 * The alias holds no quotes, since Windows PowerShell drops them on the way to a program.
 */
function throughGit(host: Host, event: HookEvent): string {
  const text = shellText(host, event, `grep -q -e git.commit -e git.push; then echo ${MISSING}`);
  return `git -c 'alias.gstack-hook=!${text}' gstack-hook`;
}

/** `refusing` tests the payload for a gated action and prints why it is refused. */
function shellText(host: Host, event: HookEvent, refusing: string): string {
  const args = `shim ${host.name}${event === 'pre-tool' ? '' : ` ${event}`}`;
  const run =
    host.hookShell === 'sh' ? `set -- ${args}; . ${LAUNCHER_FILE}` : `exec sh ${LAUNCHER_FILE} ${args}`;
  const missing = event === 'pre-tool' ? `elif [ -e ${POLICY_FILE} ] && ${refusing} >&2; exit 2; ` : '';
  // It follows every tool call, and only a project with plans has a use for it.
  const wanted = event === 'post-tool' ? '[ -d .planning ] && ' : '';
  return `${CLIMB}; if ${wanted}[ -f ${LAUNCHER_FILE} ]; then ${run}; ${missing}fi`;
}

export function isOurCommand(text: string): boolean {
  return /\.gstack\/bin\/gstack"? shim |set -- shim [\w -]+; \. \.gstack\/bin\/gstack/.test(text);
}
