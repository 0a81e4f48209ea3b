import { pinnedFile } from '../../setup/pin.ts';
import { type Choices, type Part, PROFILES } from './choices.ts';
import { commands, deploy } from './commands.ts';
import { contracts } from './contracts.ts';
import { Draft } from './draft.ts';
import { plan } from './plan.ts';
import { review, signOff } from './review.ts';
import { scan } from './scan.ts';
import { web } from './web.ts';

const basics: Part = (draft, { project, team }) => {
  draft.set('version', 1);
  draft.set('trunk', project.trunks.length > 1 ? project.trunks : project.trunks[0]);
  draft.set(
    'team',
    team,
    'Where gstack is not installed, `required` refuses gated actions and `optional` hints.',
  );
};

const careful: Part = (draft, { profile }) => {
  draft.set('careful', profile !== 'professional', "An agent needs a person's yes to destroy work or data.");
};

/** In the order of their lines within each stage and gate. */
const PARTS: Part[] = [
  basics,
  careful,
  plan,
  commands,
  scan,
  review,
  web,
  contracts,
  signOff,
  // Last: it names checks that the others add.
  deploy,
];

/** A profile is only a template: the whole policy is written out, and is the team's from then on. */
export function policyText(choices: Choices, pinFolder: string): string {
  const draft = new Draft();
  for (const part of PARTS) part(draft, choices);
  return draft.text([
    `yaml-language-server: $schema=./${pinnedFile(pinFolder, 'dist/gstack.schema.json')}`,
    'What must pass before work is committed, pushed, merged or deployed. Edit it freely.',
    `It began as the ${choices.profile} profile: ${PROFILES[choices.profile]}.`,
  ]);
}
