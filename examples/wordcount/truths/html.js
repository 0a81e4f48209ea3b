import assert from 'node:assert/strict';
import { html } from '../src/html.js';

assert.equal(html([['<b>', 1]]), '<ol><li>&#60;b&#62;: 1</li></ol>');
