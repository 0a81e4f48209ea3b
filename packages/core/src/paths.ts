// gstack's own files, relative to the top of the working tree.
export const POLICY_FILE = 'gstack.yml';
export const GSTACK_FOLDER = '.gstack';
export const LAUNCHER_FILE = '.gstack/bin/gstack';
export const SIGNERS_FILE = '.gstack/signers';
export const ROLES_FOLDER = '.gstack/roles';
export const RULES_FOLDER = '.gstack/rules';
export const SPRINTS_FOLDER = '.gstack/sprints';
export const LEDGER_FOLDER = '.gstack/ledger';
/** Ignored: records that CI can rerun, and failures. */
export const LOCAL_LEDGER_FOLDER = '.gstack/ledger/local';
/** Ignored: snapshot objects, tickets and other state of one worktree. */
export const CACHE_FOLDER = '.gstack/cache';
export const WORKFLOW_FILE = '.github/workflows/gstack.yml';
export const RECORD_SUFFIX = '.intoto.jsonl';
export const FLOWS_FOLDER = '.gstack/flows';
/** Holds the id of the plan that this worktree is carrying out. */
export const ACTIVE_PLAN_FILE = '.gstack/cache/plan';
