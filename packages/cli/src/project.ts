import {
  type Context,
  chosenContext,
  hasPolicy,
  loadPolicy,
  openRepo,
  type Policy,
  type Repo,
  type RepoOptions,
  type SubjectChoice,
} from '@gstack/core';
import type { Command } from 'commander';

export const JSON_OPTION = ['--json', 'print one JSON document'] as const;
export const BASE_OPTION = ['--base <ref>', 'compare with this, in place of the trunk'] as const;

export async function openProject(options?: RepoOptions): Promise<{ repo: Repo; policy: Policy }> {
  const repo = openRepo(process.cwd(), options);
  return { repo, policy: await loadPolicy(repo) };
}

/** For commands that also work in a repository with no policy. */
export async function openAnyProject(): Promise<{ repo: Repo; policy: Policy | undefined }> {
  const repo = openRepo();
  return { repo, policy: hasPolicy(repo) ? await loadPolicy(repo) : undefined };
}

/** For commands that take the working tree unless told otherwise. */
export function withSubjectOptions(command: Command): Command {
  return command
    .option('--staged', 'take the index, in place of the working tree')
    .option('--rev <ref>', 'take a commit, in place of the working tree')
    .option(...BASE_OPTION)
    .option(...JSON_OPTION);
}

export async function openSubject(choice: SubjectChoice): Promise<Context> {
  const { repo, policy } = await openProject({ still: true });
  return chosenContext(repo, policy, choice);
}

/** Collects an option that may be given more than once. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
