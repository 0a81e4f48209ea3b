// What `git rev-parse --local-env-vars` lists. Inside a hook they would point a test suite's
// own `git init` and `git add` at the repository that is being committed.
const REPOSITORY_VARIABLES = new Set([
  'GIT_ALTERNATE_OBJECT_DIRECTORIES',
  'GIT_COMMON_DIR',
  'GIT_CONFIG',
  'GIT_CONFIG_COUNT',
  'GIT_CONFIG_PARAMETERS',
  'GIT_DIR',
  'GIT_GRAFT_FILE',
  'GIT_IMPLICIT_WORK_TREE',
  'GIT_INDEX_FILE',
  'GIT_INTERNAL_SUPER_PREFIX',
  'GIT_NO_REPLACE_OBJECTS',
  'GIT_OBJECT_DIRECTORY',
  'GIT_PREFIX',
  'GIT_REPLACE_REF_BASE',
  'GIT_SHALLOW_FILE',
  'GIT_WORK_TREE',
]);

/** The environment for anything that gstack starts: ours, less what ties git to one repository. */
export function childEnvironment(extra: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.has(name));
  return { ...Object.fromEntries(kept), ...extra };
}

// CLAUDECODE is left out: Claude's editor extensions set it in a person's terminal too.
const AGENT_MARKERS = [
  'CLAUDE_CODE_CHILD_SESSION',
  'AI_AGENT',
  'CODEX_THREAD_ID',
  'GEMINI_CLI',
  'CURSOR_AGENT',
  'COPILOT_CLI',
  'OPENCODE',
] as const;

/** The variables by which agent hosts mark the commands that they run. */
export function agentMarkers(): readonly string[] {
  return AGENT_MARKERS;
}

export type Actor = 'agent' | 'person';

export function currentActor(): Actor {
  return AGENT_MARKERS.some((name) => process.env[name]) ? 'agent' : 'person';
}
