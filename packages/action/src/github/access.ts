import type { Repo } from '@gstack/core';

/** One repository on GitHub, and what it takes to ask about it. */
export interface GitHubAccess {
  owner: string;
  repo: string;
  apiUrl: string;
  token: string | undefined;
}

/**
 * Undefined when the remote is not known to be GitHub. A token goes to another host than github.com only
 * when `GITHUB_API_URL` or `GH_HOST` names it.
 */
export function findGitHub(repo: Repo, remote = 'origin', env = process.env): GitHubAccess | undefined {
  const address = /^(?:\w+:\/\/)?(?:[^@/]+@)?([^/:]+)(?::\d+)?[:/]\/?([^/]+\/[^/]+?)(?:\.git)?\/?$/;
  const [, host, path] = address.exec(repo.config(`remote.${remote}.url`) ?? '') ?? [];
  const [owner, name] = (env.GITHUB_REPOSITORY || path || '').split('/');
  const apiUrl = env.GITHUB_API_URL || apiOf(host?.toLowerCase(), env.GH_HOST);
  if (!owner || !name || !apiUrl) return undefined;
  return { owner, repo: name, apiUrl, token: env.GH_TOKEN || env.GITHUB_TOKEN || undefined };
}

function apiOf(host: string | undefined, enterprise: string | undefined): string | undefined {
  if (host === 'github.com' || host === 'ssh.github.com') return 'https://api.github.com';
  return host && host === enterprise ? `https://${host}/api/v3` : undefined;
}
