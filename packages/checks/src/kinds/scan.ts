import {
  blobName,
  type CheckOf,
  changeScanId,
  earlierVersions,
  isBlocking,
  latestRun,
  scannedFiles,
  unsearchedVersions,
} from '@gstack/core';
import type { Job, JobResult } from '../job.ts';
import { scanChange } from '../scan/change.ts';
import { historyHits } from '../scan/history.ts';
import { HOW_TO_SUPPRESS, judgeHits, scanResult } from '../scan/result.ts';

// A record has a size limit. What is not listed is searched again.
const MOST_BLOBS = 20_000;

type ScanJob = Job<CheckOf<'scan'>>;

export async function run(job: ScanJob): Promise<JobResult> {
  const result = await scan(job);
  const fixes = result.findings
    ?.filter((finding) => isBlocking(finding, job.check.fail))
    .map(({ rule, fix }) => `${rule}: ${fix ?? 'Mend it.'}`);
  return { ...result, output: [...new Set(fixes), HOW_TO_SUPPRESS].join('\n') };
}

async function scan({ context, check, force }: ScanJob): Promise<JobResult> {
  const all = earlierVersions(context, check);
  const earlier = force ? all : unsearchedVersions(context, check);
  const blobs = [...all, ...scannedFiles(context, check)].slice(0, MOST_BLOBS).map(blobName);
  const done =
    force || all.length === 0 ? undefined : latestRun(context, check, changeScanId(context, check));
  if (typeof done !== 'object' || done.result !== 'passed')
    return { ...(await scanChange(context, check, earlier)), blobs };

  // The commit gate has scanned this change. Only the commits on the way to it are left.
  const history = judgeHits(historyHits(context, earlier), check);
  const findings = [...(done.findings ?? []), ...history.findings];
  const suppressed = [...(done.suppressed ?? []), ...history.suppressed];
  return { ...scanResult(done.metrics?.files ?? 0, { findings, suppressed }, check), blobs };
}
