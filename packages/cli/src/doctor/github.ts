import {
  branchRules,
  CHECK_NAME,
  connect,
  findGitHub,
  type GitHub,
  GitHubError,
  unlessRefused,
  unowned,
} from '@gstack/action';
import { POLICY_FILE, WORKFLOW_FILE } from '@gstack/core';
import { policyIfValid } from '../setup/setup.ts';
import { type Diagnosis, type Examination, passed, warning } from './diagnosis.ts';

/** Whether GitHub really holds the merge gate shut. */
export const github: Examination = async (setup) => {
  const access = findGitHub(setup.repo);
  const policy = await policyIfValid(setup);
  if (!access || !policy) return [];
  if (!access.token) {
    const again = `GH_TOKEN="$(gh auth token)" ${setup.repo.command('doctor')}`;
    return [warning('github', 'With no token, it is not known whether the check is required.', again)];
  }
  try {
    const client = await connect(access);
    const named = policy.trunks.filter((trunk) => !trunk.includes('*'));
    const found = await Promise.all(named.map((trunk) => unlessRefused([404], examineTrunk(client, trunk))));
    const lines = found.flatMap((each) => each ?? []);
    const unseen = `This token sees no branch ${named.join(' or ')} in ${access.owner}/${access.repo}.`;
    return lines.length > 0 ? lines : [warning('github', unseen)];
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error;
    return [warning('github', error.message, error.fix)];
  }
};

async function examineTrunk(client: GitHub, trunk: string): Promise<Diagnosis[]> {
  const rules = await branchRules(client, trunk);
  const owners = await unowned(client, trunk, [WORKFLOW_FILE, POLICY_FILE]);
  const turnOn = (what: string) => `Under Settings, Rules, in a ruleset for ${trunk}: ${what}.`;
  const setting = (id: string, enforced: boolean | undefined, name: string, risk: string) => {
    if (enforced) return passed(id, `"${name}" is on for ${trunk}.`);
    if (enforced === undefined)
      return warning(id, `Only an administrator's token can see whether "${name}" is on for ${trunk}.`);
    return warning(id, `"${name}" is off for ${trunk}, so ${risk}.`, turnOn(`turn on "${name}"`));
  };
  return [
    rules.requiredChecks.includes(CHECK_NAME)
      ? passed('required-check', `The check ${CHECK_NAME} is required on ${trunk}.`)
      : warning(
          'required-check',
          `The check ${CHECK_NAME} is not required on ${trunk}, so a closed gate stops no merge.`,
          turnOn(`turn on "Require status checks to pass", and add ${CHECK_NAME}`),
        ),
    owners.paths.length === 0
      ? passed('code-owners', `Code owners cover the workflow and the policy on ${trunk}.`)
      : warning(
          'code-owners',
          `On ${trunk}, no code owner covers ${owners.paths.join(', ')}.`,
          `End ${owners.file} with these lines: ${owners.paths.map((path) => `"/${path} @OWNER"`).join(', ')}.`,
        ),
    setting(
      'owner-review',
      rules.codeOwnerReview,
      'Require review from Code Owners',
      'a pull request can replace the workflow that judges it',
    ),
    setting(
      'stale-approvals',
      rules.dismissesStale,
      'Dismiss stale pull request approvals',
      "the workflow can be changed after its owner's approval",
    ),
  ];
}
