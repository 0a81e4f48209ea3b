import type { Repo } from '@gstack/core';

/** A command that the project already has. Tests go to the push gate, and the rest to the commit gate. */
export interface Suggestion {
  id: string;
  run: string;
}

export interface Ecosystem {
  /** Goes before a check's id where a repository has several projects. */
  name: string;
  /** The files that mark a project's folder. */
  markers: string[];
  /** `folder` is relative to the top. The commands are run in it. */
  suggest(repo: Repo, folder: string): Suggestion[];
}
