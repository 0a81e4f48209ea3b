// `gstack ledger verify <range>`.
import { githubWitness } from '@gstack/action';
import { GstackError, openRepo, printable, type Repo } from '@gstack/core';
import { auditRange, type Witness } from '@gstack/sprint';
import { auditSummary, unaskedText } from './output/audit.ts';
import { showCount } from './output/count.ts';
import { red } from './output/style.ts';
import { report } from './output/terminal.ts';

export async function verifyRange(
  range: string,
  options: { json?: boolean; github?: boolean },
): Promise<void> {
  const repo = openRepo();
  const witness = options.github ? requireWitness(repo) : undefined;
  const audit = await auditRange(repo, range, { witness, onProgress: showCount('commits verified') });
  const changes = audit.changes.map(({ commit, subject, standing, checks, pullRequest }) => ({
    commit,
    subject,
    standing,
    checks,
    pullRequest,
  }));
  report(options, { ...audit, changes }, () =>
    [
      ...audit.problems.map(({ problem }) => red(printable(problem))),
      auditSummary(audit),
      ...(audit.unasked > 0 && githubWitness(repo)
        ? [`${unaskedText(audit.unasked)} Add --github to ask.`]
        : []),
    ].join('\n'),
  );
  process.exitCode = audit.valid ? 0 : 1;
}

function requireWitness(repo: Repo): Witness {
  const github = githubWitness(repo);
  if (github) return github.ask;
  throw new GstackError('usage', 'This repository is not known to be on GitHub.', {
    fix: 'Leave out --github. For GitHub Enterprise Server, set GH_HOST to its host.',
  });
}
