import { LAUNCHER_FILE } from '@gstack/core';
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
      matcher,
      timeoutSeconds: 3 * SHIM_DEADLINE_SECONDS,
    };
  });
}

/** Finds the launcher from any folder of the project. It names no absolute path, so the file can be tracked. */
export function hookCommand(host: Host, event: HookEvent): string {
  const start = host.projectVariable ? `cd "\${${host.projectVariable}:-.}"; ` : '';
  const climb = 'until [ -e gstack.yml ] || [ . -ef .. ]; do cd .. || break; done';
  const args = `shim ${host.name}${event === 'pre-tool' ? '' : ` ${event}`}`;
  const run = host.runsHooksInSh ? `set -- ${args}; . ${LAUNCHER_FILE}` : `exec sh ${LAUNCHER_FILE} ${args}`;
  // A host takes a missing script for a pass, or else blocks every tool. Neither will do.
  const refuse = `echo 'gstack: the launcher is missing. Fix: git checkout HEAD -- ${LAUNCHER_FILE}' >&2; exit 2`;
  const missing = `elif [ -e gstack.yml ] && grep -Eq 'git [^"]*(commit|push)'; then ${refuse}; `;
  // It follows every tool call, and only a project with plans has a use for it.
  const wanted = event === 'post-tool' ? '[ -d .planning ] && ' : '';
  return `${start}${climb}; if ${wanted}[ -f ${LAUNCHER_FILE} ]; then ${run}; ${event === 'pre-tool' ? missing : ''}fi`;
}

export function isOurCommand(text: string): boolean {
  return /\.gstack\/bin\/gstack"? shim |set -- shim [\w -]+; \. \.gstack\/bin\/gstack/.test(text);
}
