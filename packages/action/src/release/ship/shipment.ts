import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Context,
  changedFiles,
  commitSubject,
  findCommit,
  GstackError,
  indexSubject,
  isTrunk,
  loadPolicy,
  namedBase,
  openContext,
  type Policy,
  type PrivateIndex,
  type Repo,
  readHead,
  resolveCommit,
  type Subject,
  shellQuote,
} from '@gstack/core';
import { fetchBranch, type Remotes, remotesOf, requireBranch, targetOf } from '../remotes.ts';
import type { Steps } from '../steps.ts';
import { conventional, describeFiles, messagesOver, type Notes, notesFor, titleOf } from './wording.ts';

export interface ShipOptions extends Notes {
  base?: string;
  all?: boolean;
  draft?: boolean;
  dryRun?: boolean;
  forceWithLease?: boolean;
  /** The reason. */
  allowCoverageDrop?: string;
}

/** One branch on its way to a pull request. */
export class Shipment {
  readonly repo: Repo;
  readonly options: ShipOptions;
  readonly steps: Steps;
  readonly branch: string;
  readonly remotes: Remotes;
  /** The branch that it will be merged into, and that branch's tip. */
  readonly target: string;
  readonly base: string;
  /** Both can change when the trunk comes in. */
  policy: Policy;
  notes: Notes;

  constructor(repo: Repo, policy: Policy, options: ShipOptions, steps: Steps) {
    this.repo = repo;
    this.policy = policy;
    this.options = options;
    this.steps = steps;
    refuseUnfinished(repo);
    this.branch = requireBranch(policy, readHead(repo).branch, 'ship');
    const { branch, head } = this;
    this.remotes = remotesOf(repo, branch);
    this.target = targetOf(repo, policy, { branch, head }, this.remotes.trunk, options.base);
    this.base = fetchBranch(repo, this.remotes.trunk, this.target);
    const { title, what, why, how, changelog, bump, message } = options;
    const given = { title, what, why, how, changelog, bump, message, messageOn: message && head };
    this.notes = notesFor(repo, branch, given, { keep: !options.dryRun });
  }

  get head(): string {
    return readHead(this.repo).commit ?? resolveCommit(this.repo, 'HEAD');
  }

  /** The messages of the branch's own commits. */
  ownMessages(): string[] {
    return messagesOver(this.repo, this.head, this.base);
  }

  get trunkName(): string {
    return `${this.remotes.trunk}/${this.target}`;
  }

  note(news: Notes): void {
    this.notes = notesFor(this.repo, this.branch, news, { keep: true });
  }

  async reloadPolicy(): Promise<void> {
    this.policy = await loadPolicy(this.repo);
  }

  staged(index?: PrivateIndex): Promise<Context> {
    return this.open(indexSubject(this.repo, index), '--staged');
  }

  committed(): Promise<Context> {
    return this.open(commitSubject(this.repo, 'HEAD'), '--rev HEAD');
  }

  /** The files that a commit of this content would change, less records and sprint documents. */
  uncommitted({ subject, content }: Context): string[] {
    return changedFiles(this.repo, this.head, subject.tree, content).map(({ path }) => path);
  }

  /** The message for work that is not committed yet. */
  messageFor(paths: string[]): string {
    const message = this.givenMessage();
    if (message) return conventional(message, this.branch);
    if (this.ownMessages().length > 0) return describeFiles(paths);
    return conventional(this.notes.title ?? titleOf([], this.branch), this.branch);
  }

  /** All that the change says of itself, in Conventional Commits form. */
  messages(context: Context): string[] {
    const own = this.ownMessages();
    const isPending = own.length === 0 || (this.givenMessage() && this.uncommitted(context).length > 0);
    return [...own, ...(isPending ? [this.messageFor([])] : [])].map((each) =>
      conventional(each, this.branch),
    );
  }

  title(context: Context): string {
    const { title } = this.notes;
    return title ? conventional(title, this.branch) : titleOf(this.messages(context), this.branch);
  }

  private givenMessage(): string | undefined {
    const { message, messageOn } = this.notes;
    return message && messageOn === this.head ? message : undefined;
  }

  private open(subject: Subject, flag: string): Promise<Context> {
    const { repo, policy, trunkName } = this;
    // The hooks find a trunk or a stack's parent by themselves.
    if (!this.options.base || isTrunk(policy, this.target))
      return openContext({ repo, policy, subject, flags: flag });
    const flags = `${flag} --base ${shellQuote(trunkName)}`;
    return openContext({ repo, policy, subject, flags, base: namedBase(repo, subject, trunkName) });
  }
}

function refuseUnfinished(repo: Repo): void {
  const isRebasing = ['rebase-merge', 'rebase-apply'].some((name) => existsSync(join(repo.gitDir, name)));
  // These two are refs, which need not be files.
  const picks = { CHERRY_PICK_HEAD: 'cherry-pick', REVERT_HEAD: 'revert' };
  const command = isRebasing ? 'rebase' : Object.entries(picks).find(([ref]) => findCommit(repo, ref))?.[1];
  if (command)
    throw new GstackError('state', `A ${command} is in progress.`, { fix: `git ${command} --continue` });
}
