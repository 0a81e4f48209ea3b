import { HOSTED, WORKFLOW } from './act.js';
import { hub } from './hub.js';

/** A project on the stand-in for GitHub, with the generated workflow on its trunk and on the branch `work`. */
export async function withWorkflow(policy, files, { spec = HOSTED, args = [] } = {}) {
  const site = await hub(policy, { ...files, '.gstack/package.json': { dependencies: { gstack: spec } } });
  site.advance({ [WORKFLOW]: site.dev.gstack('ci', 'workflow', ...args).stdout });
  site.dev.git('pull', '-q', 'origin', 'main');
  return site;
}
