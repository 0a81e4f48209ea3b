// Keeps the job's powers from what it starts. This stops a slip, such as a program that prints its environment.
// Only a separate job stops an attack.

/** The action's token, and the files through which a program could steer later steps. */
const OF_THE_RUNNER = /^(INPUT_.*|ACTIONS_.*TOKEN.*|GITHUB_(ENV|OUTPUT|PATH|STATE|STEP_SUMMARY))$/;

/** Does the work without the runner's variables, and without those that are named. */
export async function hiding<T>(named: string[], work: () => Promise<T>): Promise<T> {
  const hidden = Object.entries(process.env).filter(
    ([name]) => named.includes(name) || OF_THE_RUNNER.test(name),
  );
  for (const [name] of hidden) delete process.env[name];
  try {
    return await work();
  } finally {
    Object.assign(process.env, Object.fromEntries(hidden));
  }
}
