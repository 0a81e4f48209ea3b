// How a job gets the gstack that judges. It is never the copy that the change has installed.
import { GSTACK_FOLDER } from '@gstack/core';

// No pull request can put a file inside .git. gstack itself lies outside the checkout, because Node
// would look for a missing module in the folders above it.
const LINK = '.git/gstack-action';
const INSTALL = (spec: string) => `    npm install --prefix . --no-audit --no-fund --loglevel=error ${spec}
    ln -sfn "$PWD/node_modules/gstack" "$GITHUB_WORKSPACE/${LINK}"`;

const FROM_BASE = `- name: Install the base branch's gstack
  env:
    BASE: \${{ github.event.pull_request && format('refs/remotes/origin/{0}', github.event.pull_request.base.ref) || github.event.merge_group.base_sha || github.event.before }}
  run: |
    pinned() { git ls-tree "$1" ${GSTACK_FOLDER}/ | awk '/\\.tgz$/ { blob = $3 } END { print blob }'; }
    blob=$(pinned "$BASE")
    # Only the change that adopts gstack has none on its base.
    [ -n "$blob" ] || blob=$(pinned HEAD)
    mkdir -p "$RUNNER_TEMP/gstack"
    git cat-file blob "$blob" > "$RUNNER_TEMP/gstack/gstack.tgz"
    cd "$RUNNER_TEMP/gstack"
${INSTALL('./gstack.tgz')}`;

export interface Source {
  /** What `uses:` names. */
  action: string;
  /** The step that must come before it. */
  install?: string;
}

/** Takes what the project pins, as npm names it. */
export function sourceFor(spec: string): Source {
  const hosted =
    /^(?:github:|(?:git\+)?(?:https|ssh|git):\/\/(?:git@)?github\.com[:/]|git@github\.com:)?([\w-]+\/[\w.-]+?)(?:\.git)?#([0-9a-f]{40})$/.exec(
      spec,
    );
  if (hosted) return { action: `${hosted[1]}@${hosted[2]}` };
  if (spec.startsWith('file:')) return { action: `./${LINK}`, install: FROM_BASE };
  const install = `- name: Install gstack
  env:
    GSTACK_SOURCE: ${JSON.stringify(spec)}
  run: |
    mkdir -p "$RUNNER_TEMP/gstack"
    cd "$RUNNER_TEMP/gstack"
${INSTALL('"gstack@$GSTACK_SOURCE"')}`;
  return { action: `./${LINK}`, install };
}

/** Moves the pin in a workflow that the team may have edited. A tarball's name is in no workflow. */
export function withPin(workflow: string, spec: string): string {
  const [repository, commit] = sourceFor(spec).action.split('@');
  if (commit)
    return workflow.replace(/(uses: *['"]?)(\S+)@[0-9a-f]{40}/g, (line, key, name) =>
      name === repository ? `${key}${name}@${commit}` : line,
    );
  return spec.startsWith('file:')
    ? workflow
    : workflow.replace(/(GSTACK_SOURCE: ).*/g, (_line, key) => key + JSON.stringify(spec));
}

/** Whether a workflow is judged by the gstack that the project pins. */
export function usesPin(workflow: string, spec: string): boolean {
  const { action, install } = sourceFor(spec);
  const installs = spec.startsWith('file:') ? './gstack.tgz' : spec;
  return workflow.includes(action) && (!install || workflow.includes(installs));
}
