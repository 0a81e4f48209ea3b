import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  childEnvironment,
  findRepo,
  isInside,
  LAUNCHER_FILE,
  loadPolicy,
  loadPolicyAt,
  POLICY_FILE,
  type Policy,
  type Repo,
  readText,
  remembered,
  shellQuote,
} from '@gstack/core';
import { realPath } from '../guards/paths.ts';
import { folderAbove } from '../shell/places.ts';

/** The top of the worktree that holds this path, if it uses gstack. Asks git nothing. */
export function projectRoot(path: string): string | undefined {
  const root = folderAbove(path, '.git');
  return root && [POLICY_FILE, LAUNCHER_FILE].some((file) => existsSync(join(root, file))) ? root : undefined;
}

/** A look at a policy's text, which spares most calls from opening the repository and loading it. */
export function mayDeclare(root: string | undefined, key: string): boolean {
  const text = root && readText(join(root, POLICY_FILE));
  return new RegExp(`\\b${key}["']? *:`).test(text ?? '');
}

/** The repositories that one tool call touches, each opened once. */
export class Projects {
  /** Where the agent stands. */
  readonly cwd: string;
  /** The project that the session is in. An agent that has wandered off is still held to the hook's own. */
  readonly home: string | undefined;
  private readonly repos = new Map<string, Repo | undefined>();
  private readonly policies = new Map<Repo, Promise<Policy>>();

  constructor(cwd: string) {
    this.cwd = realPath(cwd);
    const homes = [folderAbove(this.cwd, POLICY_FILE), projectRoot(this.cwd), projectRoot(process.cwd())];
    this.home = homes.find(Boolean);
  }

  repoAt(path: string | undefined): Repo | undefined {
    const root = path && projectRoot(realPath(path));
    if (!root) return undefined;
    const shellFolder = this.standsIn(root) ? this.cwd : root;
    return remembered(this.repos, root, () =>
      findRepo(root, { env: childEnvironment(), shellFolder, still: true }),
    );
  }

  policyOf(repo: Repo): Promise<Policy> {
    return remembered(this.policies, repo, () => loadPolicy(repo));
  }

  /**
   * The session's policy, for telling what a line is. While it is broken, the committed one stands in.
   * With `key`, a policy that lacks that key is not loaded.
   */
  async homePolicy(key?: string): Promise<Policy | undefined> {
    if (key && !mayDeclare(this.home, key)) return undefined;
    const repo = this.repoAt(this.home);
    if (!repo) return undefined;
    return this.policyOf(repo)
      .catch(() => loadPolicyAt(repo, 'HEAD', 'HEAD'))
      .catch(() => undefined);
  }

  /** What a printed command needs in front of it to act on this repository. */
  goTo({ root }: Repo): string {
    return this.standsIn(root) ? '' : `cd ${shellQuote(root)} && `;
  }

  /** A gstack command line for a project, which works where the agent stands. */
  command(root: string | undefined, args: string): string {
    const repo = this.repoAt(root ?? this.home);
    return repo ? this.goTo(repo) + repo.command(args) : `gstack ${args}`;
  }

  private standsIn(root: string): boolean {
    return isInside(root, this.cwd) && folderAbove(this.cwd, '.git') === root;
  }
}
