export const PLANNING_FOLDER = '.planning';
export const ROADMAP_FILE = `${PLANNING_FOLDER}/ROADMAP.md`;
export const REQUIREMENTS_FILE = `${PLANNING_FOLDER}/REQUIREMENTS.md`;
export const STATE_FILE = `${PLANNING_FOLDER}/STATE.md`;

export interface Truth {
  text: string;
  /** A shell command that proves it by exiting 0. */
  run?: string;
}

export interface Artifact {
  path: string;
  provides?: string;
  /** Text that the file must hold. */
  contains: string[];
  minLines?: number;
}

export interface Link {
  text: string;
  from?: string;
  to?: string;
  pattern?: string;
}

/** What a plan's frontmatter promises. */
export interface Contract {
  title?: string;
  wave?: number;
  /** Undefined when the plan has no such key, as in older projects. */
  requirements?: string[];
  dependsOn: string[];
  files: string[];
  truths: Truth[];
  artifacts: Artifact[];
  links: Link[];
  threatsOpen: string[];
}

export interface Plan extends Contract {
  /** As its file is named: `04-02`. */
  id: string;
  /** The id without leading zeros, by which plans are compared. */
  key: string;
  phase: string;
  file: string;
  folder: string;
  summaryFile: string;
  hasSummary: boolean;
  /** The line of a key in the frontmatter. */
  lineOf(...path: PropertyKey[]): number;
}

export interface Phase {
  /** Its number without leading zeros: `4`, `2.1`. */
  key: string;
  name: string;
  dependsOn: string[];
  lane?: string;
  requirements: string[];
  /** Ticked in the roadmap. */
  ticked: boolean;
  contextFile?: string;
  lines: { dependsOn?: number; requirements?: number };
}

export interface PlanProblem {
  severity: 'error' | 'warning';
  file: string;
  line: number;
  message: string;
}

export interface Planning {
  phases: Phase[];
  plans: Plan[];
  /** The keys of plans and phases that earlier milestones finished and put away. */
  archived: Set<string>;
  /** What was wrong in single files. `checkPlanning` adds what is wrong between them. */
  problems: PlanProblem[];
}
