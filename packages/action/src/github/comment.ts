import { type GitHub, unlessRefused } from './client.ts';

const MARKER = '<!-- gstack verdict -->';
/** GitHub refuses more than 65,536 characters. */
export const COMMENT_LIMIT = 60_000;

/** Keeps one comment up to date. False when the token may not write, as on a fork's pull request. */
export async function postComment(github: GitHub, issue_number: number, text: string): Promise<boolean> {
  const { api, where } = github;
  const body = `${MARKER}\n${text}`;
  const write = async () => {
    const comment_id = await findOwnComment(github, issue_number);
    if (comment_id) await api.rest.issues.updateComment({ ...where, comment_id, body });
    else await api.rest.issues.createComment({ ...where, issue_number, body });
    return true;
  };
  return (await unlessRefused([403, 404], write())) ?? false;
}

// Anyone can post the marker, and could then edit what we had written there.
async function findOwnComment({ api, where }: GitHub, issue_number: number): Promise<number | undefined> {
  let person: Promise<{ data: { login: string } } | undefined> | undefined;
  const pages = api.paginate.iterator(api.rest.issues.listComments, {
    ...where,
    issue_number,
    per_page: 100,
  });
  for await (const { data } of pages) {
    for (const { id, user } of data.filter(({ body }) => body?.startsWith(MARKER))) {
      if (user?.type === 'Bot') return id;
      person ??= unlessRefused([403, 404], api.rest.users.getAuthenticated());
      if (user && user.login === (await person)?.data.login) return id;
    }
  }
  return undefined;
}
