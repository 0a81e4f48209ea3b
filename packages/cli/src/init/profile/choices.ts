import type { Project } from '../detect/project.ts';
import type { Draft } from './draft.ts';

export const PROFILES = {
  guided: 'a review before each commit that is not small',
  professional: 'no review on your machine; the merge gate asks for it',
  strict: 'every change gets an independent review, and a second person approves',
};
export type Profile = keyof typeof PROFILES;

/** How a command did when `init` tried it. `unbuilt` passes only after the project's build, and `slow-unbuilt` may. */
export type Trial = 'failed' | 'missing' | 'slow' | 'unbuilt' | 'slow-unbuilt';
/** By check. One that simply passed is not listed. */
export type Trials = Map<string, Trial>;

export interface Choices {
  profile: Profile;
  team: 'required' | 'optional';
  project: Project;
  trials: Trials;
}

/** Adds one subject's lines to every profile. */
export type Part = (draft: Draft, choices: Choices) => void;
