import type { Hearing } from '../ci/hearing.ts';
import { GitHubError } from '../github/client.ts';
import { postComment } from '../github/comment.ts';

/** Says what became of the comment, if that is worth saying. The verdict never depends on it. */
export async function comment({ github, target }: Hearing, text: string): Promise<string | undefined> {
  if (!github || !target.pull) return undefined;
  try {
    return (await postComment(await github(), target.pull.number, text))
      ? undefined
      : 'the token cannot write, so there is no comment';
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error;
    return `the comment was left out. ${error.message}`;
  }
}
