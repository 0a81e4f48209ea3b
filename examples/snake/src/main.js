import { draw } from './draw.js';
import { delay, newGame, step, turn } from './game.js';

const KEYS = { w: 'up', s: 'down', a: 'left', d: 'right' };
const element = (id) => document.getElementById(id);

let game;
let best;
let timer;

// A score without walls is easier to come by, so each mode has its own best.
const bestKey = () => (game.wraps ? 'best-no-walls' : 'best');

function reset() {
  timer = clearTimeout(timer);
  game = newGame({ wraps: element('no-walls').checked });
  best = Number(localStorage.getItem(bestKey())) || 0;
  element('board').classList.toggle('open', game.wraps);
  show('Press an arrow key to start');
}

function show(message) {
  draw(element('board'), game);
  element('score').textContent = game.score;
  element('best').textContent = best;
  element('play').textContent = timer ? 'Pause' : 'Play';
  element('message').textContent = message;
}

function tick() {
  game = step(game);
  if (game.score > best) {
    best = game.score;
    localStorage.setItem(bestKey(), best);
  }
  timer = game.over ? undefined : setTimeout(tick, delay(game));
  show(game.over ? `Game over. You scored ${game.score}.` : '');
}

function playOrPause() {
  if (game.over) reset();
  // Or the space bar, meant to pause, would flip the switch and end the game.
  element('no-walls').blur();
  timer = timer ? clearTimeout(timer) : setTimeout(tick, delay(game));
  show(timer ? '' : 'Paused');
}

function steer(heading) {
  if (!timer && !game.over) playOrPause();
  game = turn(game, heading);
}

document.addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const heading = key.startsWith('arrow') ? key.slice('arrow'.length) : KEYS[key];
  // A control that has the focus answers the space bar itself.
  const pauses = key === ' ' && !event.target.closest('button, input');
  if (heading || pauses) event.preventDefault();
  if (heading) steer(heading);
  if (pauses) playOrPause();
});
element('play').addEventListener('click', playOrPause);
for (const button of document.querySelectorAll('[data-heading]')) {
  button.addEventListener('click', () => steer(button.dataset.heading));
}
element('no-walls').addEventListener('change', reset);
reset();
