import { readFileSync } from 'node:fs';
import { count } from './count.js';
import { format } from './format.js';
import { options } from './options.js';

const chosen = options(process.argv.slice(2));
console.log(format(chosen.format, count(readFileSync(0, 'utf8')).slice(0, chosen.top)));
