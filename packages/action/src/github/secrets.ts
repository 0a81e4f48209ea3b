import { type GitHub, unlessRefused } from './client.ts';

/** The names of the secrets that workflows get. Undefined when the token may not list them. */
export async function secretNames({ api, where }: GitHub): Promise<string[] | undefined> {
  const page = { ...where, per_page: 100 };
  const own = await unlessRefused([403, 404], api.paginate(api.rest.actions.listRepoSecrets, page));
  if (!own) return undefined;
  // A repository outside any organization answers 422.
  const shared = await unlessRefused(
    [403, 404, 422],
    api.paginate(api.rest.actions.listRepoOrganizationSecrets, page),
  );
  return [...own, ...(shared ?? [])].map(({ name }) => name);
}
