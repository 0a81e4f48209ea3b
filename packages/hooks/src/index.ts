export type { HookEvent, Host } from './hosts/host.ts';
export { addHooks, hasHooks, removeHooks } from './hosts/settings.ts';
export { HOSTS, hostNamed, settingsFiles } from './hosts/table.ts';
export { shimFragment } from './shim/filter.ts';
export { runShim } from './shim/shim.ts';
