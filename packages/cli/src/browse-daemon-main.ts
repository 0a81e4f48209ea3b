// `gstack browse` starts this and waits for it, so it is bundled apart: Node then reads none of the rest.
import { serveBrowser } from '@gstack/browser';
import { start } from './direct/start.ts';

start((args) => serveBrowser(args).then(() => 0));
