// An agent calls the browser's client dozens of times in a row, so it is bundled apart.
import { run } from './direct/browse.ts';
import { start } from './direct/start.ts';

start(run);
