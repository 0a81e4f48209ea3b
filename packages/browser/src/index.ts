export { OutOfTime } from './app/deadline.ts';
export { type ReportFiles, reportsFolder } from './app/output.ts';
export { flowFile, stateFile } from './app/saved-files.ts';
export type { AppSpec, BaseApp } from './app/types.ts';
export { parseUrl, pathOf } from './app/urls.ts';
export { runBenchmark } from './benchmark/benchmark.ts';
export { describeGrowth } from './benchmark/judge.ts';
export {
  BENCHMARK_AGAIN,
  benchmarkSummary,
  metricTable,
  trendPlots,
  writeBenchmarkReport,
} from './benchmark/output.ts';
export { readSavedRuns, SAVED_RUNS, saveRun } from './benchmark/saved.ts';
export type { BenchmarkOptions, BenchmarkReport, PageResult, SavedRun } from './benchmark/types.ts';
export { takeBaseline } from './canary/baseline.ts';
export { readBaseline, saveBaseline } from './canary/store.ts';
export type { Alert, CanaryBaseline, CanaryReport } from './canary/types.ts';
export { watchCanary } from './canary/watch.ts';
export { browseCommand, sendSteps } from './client/browse.ts';
export { serve as serveBrowser } from './daemon/serve.ts';
export {
  FLOW_SUFFIX,
  type FlowResult,
  listFlows,
  replayFlow,
} from './flow/replay.ts';
export { findBrowser, launchBrowser, playwrightProgram } from './launch.ts';
export { type Reply as BrowseReply, type Result as BrowseResult, STEP_FAILED } from './protocol.ts';
export { gapsByReason, qaSummary, writeQaReport } from './qa/output.ts';
export { runQa } from './qa/qa.ts';
export { QA_DEFAULTS, type QaFinding, type QaOptions, type QaReport } from './qa/types.ts';
export { parseChain } from './table/chain.ts';
export { BROWSE_COMMANDS, GLOBAL_FLAGS } from './table/commands.ts';
export { BROWSE_SUMMARY, browseCommandsMarkdown, browseHelp, flagSpelling } from './table/help.ts';
export { parseStep, readWords } from './table/parse.ts';
