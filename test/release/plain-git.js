/** A period's figures from plain git commands, for comparing with `gstack retro --json`. */
export function plainCounts(repo, since, until) {
  const period = [`--since=${since}`, `--until=${new Date(Date.parse(until) - 1000).toISOString()}`, 'HEAD'];
  const sum = (...filter) => {
    const rows = repo
      .git('log', '--no-merges', '--numstat', '-M', '--format=', ...filter, ...period)
      .split('\n');
    const column = (at) => rows.reduce((total, row) => total + (Number(row.split('\t')[at]) || 0), 0);
    return { added: column(0), removed: column(1) };
  };
  const people = {};
  for (const row of repo
    .git('shortlog', '-sne', '--no-merges', ...period)
    .split('\n')
    .filter(Boolean)) {
    const email = /<([^<]*)>$/.exec(row)[1].toLowerCase();
    people[email] = (people[email] ?? 0) + Number.parseInt(row, 10);
  }
  const count = (kind) => Number(repo.git('rev-list', '--count', kind, ...period));
  return { commits: count('--no-merges'), merges: count('--merges'), ...sum(), people };
}

export function retroCounts({ commits, merges, added, removed, people }) {
  const byEmail = Object.fromEntries(people.map((person) => [person.email.toLowerCase(), person.commits]));
  return { commits, merges, added, removed, people: byEmail };
}
