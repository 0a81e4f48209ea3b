// Takes a temporary copy of examples/snake through the gates. Every command is real, and so is its output.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { styleText } from 'node:util';

const root = join(import.meta.dirname, '..');
const scratch = mkdtempSync(join(tmpdir(), 'gstack-demo-'));
const cwd = join(scratch, 'snake');
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

// A home of its own: the demo makes a signing key, and must not touch yours.
const env = {
  PATH: process.env.PATH,
  HOME: join(scratch, 'home'),
  GIT_CONFIG_NOSYSTEM: '1',
  npm_config_update_notifier: 'false',
  GSTACK: join(root, 'dist/gstack.cjs'),
};
const gstack = '.gstack/bin/gstack';
const paint = (style, text) =>
  process.stdout.isTTY && !process.env.NO_COLOR ? styleText(style, text) : text;

function quietly(line) {
  const { status, stdout } = spawnSync('sh', ['-ec', `exec 2>&1; ${line}`], { cwd, env, encoding: 'utf8' });
  return { succeeded: status === 0, output: stdout.replaceAll(`${scratch}/`, '').trimEnd() };
}

function prepare(line) {
  const { succeeded, output } = quietly(line);
  if (!succeeded) throw new Error(`The demo could not run ${line}\n${output}`);
  return output;
}

function show(line, { refused = false } = {}) {
  const { succeeded, output } = quietly(line);
  console.log(`${paint('cyan', `$ ${line}`)}${output && `\n${output}`}`);
  if (succeeded === refused) throw new Error(`That should have been ${refused ? 'refused' : 'accepted'}.`);
  return output;
}

let scenes = 0;
function scene(title) {
  console.log(`\n${paint('bold', `${++scenes}. ${title}`)}`);
}

function replaceIn(file, from, to) {
  const path = join(cwd, file);
  writeFileSync(path, readFileSync(path, 'utf8').replace(from, to));
  console.log(paint('dim', `(in ${file}, ${from} becomes ${to})`));
}

function review(summary) {
  const { ticket, files } = JSON.parse(prepare(`${gstack} brief review --json`));
  console.log(paint('cyan', `$ ${gstack} brief review`));
  console.log(paint('dim', `(a brief of ${files.join(', ')}, with the ticket ${ticket})`));
  console.log(
    paint('yellow', 'The answer is a prepared one. No model is called; in real use your agent writes it.'),
  );
  const answer = { ticket, summary: `Prepared answer for the demo. ${summary}`, findings: [] };
  writeFileSync(join(scratch, 'prepared-answer.json'), JSON.stringify(answer));
  show(`${gstack} submit review ../prepared-answer.json`);
}

/** Rewrites a record so that it speaks for the staged game.js, and leaves its signature as it was. */
function forgeRecord() {
  const name = readdirSync(join(cwd, '.gstack/ledger')).find((each) => each.endsWith('.jsonl'));
  const file = `.gstack/ledger/${name}`;
  const [reviewed, staged] = prepare('git rev-parse HEAD:src/game.js :src/game.js').split('\n');
  const envelope = JSON.parse(readFileSync(join(cwd, file), 'utf8'));
  const statement = Buffer.from(envelope.payload, 'base64').toString().replaceAll(reviewed, staged);
  const forged = { ...envelope, payload: Buffer.from(statement).toString('base64') };
  writeFileSync(join(cwd, file), `${JSON.stringify(forged)}\n`);
  console.log(paint('dim', `(${file} is edited to name the new content)`));
}

mkdirSync(env.HOME);
writeFileSync(join(env.HOME, '.gitconfig'), '[user]\nname = Demo\nemail = demo@example.com\n');
cpSync(join(root, 'examples/snake'), cwd, { recursive: true });
prepare('git init -q -b main; git init -q --bare ../origin.git; git remote add origin ../origin.git');
prepare('node "$GSTACK" init --yes --no-install');
prepare('git add -A; git commit -q --no-verify -m "Add the game"; git push -q --no-verify origin main');
prepare('git switch -q -c faster');
console.log('A temporary copy of examples/snake, after `gstack init`, on a new branch.');

scene('A commit is refused: the rules of the game changed, and nobody has reviewed that');
replaceIn('src/game.js', '150 - 3 * score', '150 - 4 * score');
show('git commit -am "Speed up sooner"', { refused: true });

scene('The checks run. One that has passed on this content is not run again');
show(`${gstack} run lint unit`);

scene('A review is recorded');
review('The snake speeds up sooner, and the floor of 70 ms still holds.');

scene('The commit is accepted');
show('git commit -am "Speed up sooner"');

scene('One more edit makes the review stale');
replaceIn('src/game.js', 'Math.max(70,', 'Math.max(60,');
show('git add src/game.js');
show('git commit -m "Raise the top speed"', { refused: true });

scene('An altered record is rejected');
forgeRecord();
show('git commit -am "Raise the top speed"', { refused: true });
show('git restore .gstack/ledger');

scene('The edit gets a real record, and the push goes through');
review('A floor of 60 ms is still playable.');
show('git commit -m "Raise the top speed"');
show('git push origin faster');
