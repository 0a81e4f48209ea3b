import { type GitHub, unlessRefused } from './client.ts';

/** What GitHub enforces on a branch, by rulesets and classic protection together. */
export interface BranchRules {
  requiredChecks: string[];
  /** Undefined when only an administrator's token could tell. */
  codeOwnerReview: boolean | undefined;
  /** Whether a later push voids an approval. */
  dismissesStale: boolean | undefined;
}

export async function branchRules({ api, where }: GitHub, branch: string): Promise<BranchRules> {
  const [rules = [], { data }] = await Promise.all([
    // A private repository on the free plan answers 403, and an older server 404.
    unlessRefused(
      [403, 404],
      api.paginate(api.rest.repos.getBranchRules, { ...where, branch, per_page: 100 }),
    ),
    api.rest.repos.getBranch({ ...where, branch }),
  ]);
  const isClassic = data.protection?.enabled ?? data.protected;
  const classic = isClassic
    ? await unlessRefused([403, 404], api.rest.repos.getBranchProtection({ ...where, branch }))
    : undefined;
  const reviews = classic?.data.required_pull_request_reviews;
  const pullRules = rules.flatMap((rule) => (rule.type === 'pull_request' && rule.parameters) || []);
  const known = (enforced: boolean | undefined) => enforced || (isClassic && !classic ? undefined : false);
  const classicChecks = data.protection?.required_status_checks;
  return {
    requiredChecks: [
      ...rules
        .flatMap(
          (rule) => (rule.type === 'required_status_checks' && rule.parameters?.required_status_checks) || [],
        )
        .map(({ context }) => context),
      ...(classicChecks?.enforcement_level === 'off' ? [] : (classicChecks?.contexts ?? [])),
    ],
    codeOwnerReview: known(
      pullRules.some((rule) => rule.require_code_owner_review) || reviews?.require_code_owner_reviews,
    ),
    dismissesStale: known(
      pullRules.some((rule) => rule.dismiss_stale_reviews_on_push || rule.require_last_push_approval) ||
        reviews?.dismiss_stale_reviews ||
        reviews?.require_last_push_approval,
    ),
  };
}
