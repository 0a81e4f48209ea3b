import {
  connect,
  findGitHub,
  GitHubError,
  missingReviewer,
  reviewerPackages,
  reviewerSecrets,
  secretNames,
  usesPin,
} from '@gstack/action';
import { listSome, type Policy, type Repo, WORKFLOW_FILE } from '@gstack/core';
import { policyIfValid } from '../setup/setup.ts';
import { isHostedElsewhere } from '../setup/steps/workflow.ts';
import { type Diagnosis, type Examination, passed, warning } from './diagnosis.ts';

export const workflow: Examination = async (setup) => {
  const { repo, edits, pin } = setup;
  const policy = await policyIfValid(setup);
  if (!policy || !pin.spec || isHostedElsewhere(repo)) return [];
  const text = edits.read(WORKFLOW_FILE);
  const write = `mkdir -p ${repo.shellPath('.github/workflows')} && ${repo.command('ci workflow')} > ${repo.shellPath(WORKFLOW_FILE)}`;
  if (text === undefined)
    return [warning('workflow', `There is no ${WORKFLOW_FILE}, and local gates can be skipped.`, write)];
  const replace = `Take the gstack steps from what this prints: ${repo.command('ci workflow')}`;
  return [
    usesPin(text, pin.spec)
      ? passed('workflow', `${WORKFLOW_FILE} runs the pinned gstack.`)
      : warning('workflow', `${WORKFLOW_FILE} runs another gstack than the pinned one.`, replace),
    ...(await reviewer(repo, policy, text)),
  ];
};

async function reviewer(repo: Repo, policy: Policy, text: string): Promise<Diagnosis[]> {
  const id = 'ci-reviewer';
  const gap = missingReviewer(policy);
  if (gap) return [warning(id, gap.reason, gap.fix)];
  const secrets = reviewerSecrets(policy);
  const scanOnly = 'so of the reviews only the scan is rerun in CI.';
  const unwired = [...secrets, ...reviewerPackages(policy)].filter((name) => !text.includes(name));
  if (unwired.length > 0) {
    const fix = `Take the last job's steps from what this prints: ${repo.command('ci workflow')}`;
    return [warning(id, `The workflow lacks ${listSome(unwired)}, ${scanOnly}`, fix)];
  }
  if (secrets.length === 0) return [];
  const known = await secretsOnGitHub(repo);
  const [absent] = secrets.filter((name) => known && !known.includes(name));
  if (absent)
    return [warning(id, `The repository has no secret ${absent}, ${scanOnly}`, `gh secret set ${absent}`)];
  return [
    passed(id, `CI reruns reviews${known ? '' : `, if the repository has the secret ${listSome(secrets)}`}.`),
  ];
}

async function secretsOnGitHub(repo: Repo): Promise<string[] | undefined> {
  const access = findGitHub(repo);
  try {
    return access?.token ? await secretNames(await connect(access)) : undefined;
  } catch (error) {
    // The lines about GitHub's rules report it.
    if (error instanceof GitHubError) return undefined;
    throw error;
  }
}
