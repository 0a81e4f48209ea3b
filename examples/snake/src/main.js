import { draw } from './draw.js';
import { delay, newGame, step, turn } from './game.js';

const KEYS = { w: 'up', s: 'down', a: 'left', d: 'right' };
const element = (id) => document.getElementById(id);

let game = newGame();
let best = Number(localStorage.getItem('best')) || 0;
let timer;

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
    localStorage.setItem('best', best);
  }
  timer = game.over ? undefined : setTimeout(tick, delay(game));
  show(game.over ? `Game over. You scored ${game.score}.` : '');
}

function playOrPause() {
  if (game.over) game = newGame();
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
  // A button that has the focus answers the space bar itself.
  const pauses = key === ' ' && !event.target.closest('button');
  if (heading || pauses) event.preventDefault();
  if (heading) steer(heading);
  if (pauses) playOrPause();
});
element('play').addEventListener('click', playOrPause);
for (const button of document.querySelectorAll('[data-heading]')) {
  button.addEventListener('click', () => steer(button.dataset.heading));
}
show('Press an arrow key to start');
