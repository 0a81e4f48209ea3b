import type { Repo } from '@gstack/core';

export interface Commit {
  id: string;
  parents: string[];
  /** The author, as .mailmap names them. */
  name: string;
  email: string;
  /** ISO 8601, in the author's own time zone. */
  authored: string;
  /** In milliseconds. `git log --since` goes by this time too. */
  committedAt: number;
  subject: string;
  /** An agent is its author, or is named in a trailer. */
  byAgent: boolean;
}

const AGENT_TRAILERS = ['Assisted-by', 'Agent'];
const TRAILERS = [...AGENT_TRAILERS, 'Co-authored-by'].map((key) => `key=${key}`).join(',');
const FIELDS = ['%H %P', '%aN', '%aE', '%aI', '%ct', '%s', `%(trailers:${TRAILERS},unfold)`];
const NAMES_AGENT = new RegExp(`^(${AGENT_TRAILERS.join('|')}):`, 'im');
// By address, because people are called Claude and Devin too.
const AGENT_ADDRESS =
  /\b(noreply@anthropic\.com|(codex|noreply)@openai\.com|cursoragent@cursor\.com|\w+@aider\.chat|noreply@opencode\.ai|(copilot|(claude|copilot-swe-agent|devin-ai-integration|gemini-code-assist|gemini-cli|google-labs-jules)\[bot\])@users\.noreply\.github\.com)/i;

/** What `git log` lists for these arguments, newest first, whatever the user's settings are. */
export function readCommits(repo: Repo, args: string[]): Commit[] {
  const format = `--format=${FIELDS.join('%x00')}`;
  const plain = ['log', '-z', '--no-show-signature', '--no-patch', '--encoding=UTF-8', format];
  const fields = repo.git.fields([...plain, ...args, '--']);
  const commits: Commit[] = [];
  for (let at = 0; at < fields.length; at += FIELDS.length) {
    const [ids = '', name = '', email = '', authored = '', committed = '', subject = '', trailers = ''] =
      fields.slice(at, at + FIELDS.length);
    const [id = '', ...parents] = ids.trim().split(' ');
    const byAgent = NAMES_AGENT.test(trailers) || AGENT_ADDRESS.test(`${email}\n${trailers}`);
    commits.push({
      id,
      parents,
      name,
      email,
      authored,
      committedAt: Number(committed) * 1000,
      subject,
      byAgent,
    });
  }
  return commits;
}

/** The first commit and its first parents, as far as the list holds them: the trunk's own line. */
export function firstParents(commits: Commit[], tip: string): Commit[] {
  const byId = new Map(commits.map((commit) => [commit.id, commit]));
  const line: Commit[] = [];
  for (let commit = byId.get(tip); commit; commit = byId.get(commit.parents[0] ?? '')) line.push(commit);
  return line;
}
