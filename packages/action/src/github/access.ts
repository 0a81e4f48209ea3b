import type { Repo } from '@gstack/core';

/** One repository on GitHub, and what it takes to ask about it. */
export interface GitHubAccess {
  owner: string;
  repo: string;
  apiUrl: string;
  token: string | undefined;
}

const ADDRESS =
  /^(?:\w+:\/\/(?:[^@/]+@)?([^/:]+)(?::\d+)?\/|(?:[^@/]+@)?([^/:]{2,}):(?!\/\/))\/?(.+?)(?:\.git)?\/?$/;
// People with two accounts give the host a second name in ~/.ssh/config, such as github.com-work.
const GITHUB_COM = /^(ssh\.|www\.)?github\.com(-[\w-]+)?$/;

/**
 * Undefined when the remote is not known to be GitHub. A token goes to another host than github.com only
 * when `GITHUB_API_URL` or `GH_HOST` names it.
 */
export function findGitHub(repo: Repo, remote = 'origin', env = process.env): GitHubAccess | undefined {
  const [, inUrl, inScp, path = ''] = ADDRESS.exec(repo.config(`remote.${remote}.url`) ?? '') ?? [];
  const host = (inUrl ?? inScp)?.toLowerCase();
  // A codespace sets GITHUB_REPOSITORY too, for every remote and every clone in it, so the remote comes first.
  return host ? accessTo(path, apiOf(host, env), env) : workflowAccess(env);
}

/** The repository that a workflow runs in, whichever one it has checked out. */
export function workflowAccess(env = process.env): GitHubAccess | undefined {
  return accessTo(env.GITHUB_REPOSITORY ?? '', env.GITHUB_API_URL, env);
}

function accessTo(
  path: string,
  apiUrl: string | undefined,
  env: NodeJS.ProcessEnv,
): GitHubAccess | undefined {
  const [, owner, repo] = /^([^/]+)\/([^/]+)$/.exec(path) ?? [];
  if (!owner || !repo || !apiUrl) return undefined;
  const ofServer = apiUrl.endsWith('/api/v3') ? env.GH_ENTERPRISE_TOKEN : undefined;
  return { owner, repo, apiUrl, token: ofServer || env.GH_TOKEN || env.GITHUB_TOKEN || undefined };
}

function apiOf(host: string, env: NodeJS.ProcessEnv): string | undefined {
  const name = GITHUB_COM.test(host) ? 'github.com' : host;
  const server = env.GITHUB_SERVER_URL?.replace(/^\w+:\/\/|[:/].*$/g, '').toLowerCase() ?? name;
  if (env.GITHUB_API_URL && server === name) return env.GITHUB_API_URL;
  if (name === 'github.com') return 'https://api.github.com';
  if (name !== env.GH_HOST?.toLowerCase()) return undefined;
  return name.endsWith('.ghe.com') ? `https://api.${name}` : `https://${name}/api/v3`;
}
