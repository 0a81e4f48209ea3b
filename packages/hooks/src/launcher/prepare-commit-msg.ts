import { ACTIVE_PLAN_FILE, agentMarkers } from '@gstack/core';

// While one of these is in the git folder, git is replaying or merging commits. No pre-commit hook has run for
// them, and a refusal would leave the work half done. The push gate judges the result.
const IN_PROGRESS = 'rebase-merge rebase-apply sequencer CHERRY_PICK_HEAD REVERT_HEAD MERGE_HEAD MERGE_MSG';

/** Shell text that is empty unless an agent is running the command. */
export function agentMarkerText(): string {
  return agentMarkers()
    .map((name) => `\${${name}-}`)
    .join('');
}

/** The launcher's part for prepare-commit-msg, the hook that `--no-verify` does not skip. It is for agents and plans. */
export function prepareCommitMsgFragment(): string {
  return `  if [ "\${1-} \${2-}" = 'hook prepare-commit-msg' ]; then
    [ -n "${agentMarkerText()}" ] || [ -e ${ACTIVE_PLAN_FILE} ] || exit 0
    git_folder=$(git rev-parse --git-dir)
    for state in ${IN_PROGRESS}; do
      [ ! -e "$git_folder/$state" ] || exit 0
    done
  fi`;
}
