// An agent calls the shim before every command, so it is bundled apart: Node then reads none of the rest.
import { run } from './direct/shim.ts';
import { start } from './direct/start.ts';

start(run);
