import { onTestFinished } from 'vitest';
import { GitHubStandIn } from '../../support/github.js';
import { machine } from '../../support/machine.js';
import { project } from '../../support/project.js';
import { HostedRepository } from './hosted-repository.js';

/** A gated project on the stand-in for GitHub, for the length of the current test. */
export async function hub(policy, files = {}) {
  const sandbox = machine();
  const github = await GitHubStandIn.start();
  onTestFinished(() => github.stop());
  return new HostedRepository(sandbox, project(sandbox, policy, files), github);
}
