export { FLOW_SUFFIX, FLOWS_FOLDER, type FlowResult, listFlows, replayFlow } from './flow/replay.ts';
export { findBrowser, launchBrowser } from './launch.ts';
