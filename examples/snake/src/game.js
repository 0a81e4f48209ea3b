// The rules. A game is plain data, and each function returns a new one.
export const SIZE = 18;

const MOVES = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };
const OPPOSITE = { up: 'down', down: 'up', left: 'right', right: 'left' };

const same = (a, b) => a.x === b.x && a.y === b.y;

/** With `wraps` there are no walls: each edge leads to the opposite one. */
export function newGame({ wraps = false } = {}) {
  const y = SIZE / 2;
  const snake = [6, 5, 4, 3].map((x) => ({ x, y }));
  return { snake, heading: 'right', turns: [], food: { x: 13, y }, score: 0, over: false, wraps };
}

/** Two turns may wait, so that a quick U-turn is not lost between steps. */
export function turn(game, heading) {
  const last = game.turns.at(-1) ?? game.heading;
  if (heading === last || heading === OPPOSITE[last] || game.turns.length === 2) return game;
  return { ...game, turns: [...game.turns, heading] };
}

export function step(game, random = Math.random) {
  if (game.over) return game;
  const [heading = game.heading, ...turns] = game.turns;
  const [dx, dy] = MOVES[heading];
  const ahead = { x: game.snake[0].x + dx, y: game.snake[0].y + dy };
  const head = game.wraps ? { x: (ahead.x + SIZE) % SIZE, y: (ahead.y + SIZE) % SIZE } : ahead;
  const eats = same(head, game.food);
  // The tail moves on in the same step, so the head may take its place.
  const body = eats ? game.snake : game.snake.slice(0, -1);
  if (isOutside(head) || body.some((cell) => same(cell, head))) return { ...game, over: true };

  const snake = [head, ...body];
  const food = eats ? freeCell(snake, random) : game.food;
  return { ...game, snake, heading, turns, food, score: game.score + (eats ? 1 : 0), over: !food };
}

/** Milliseconds between steps. */
export function delay({ score }) {
  return Math.max(70, 150 - 3 * score);
}

function isOutside({ x, y }) {
  return x < 0 || y < 0 || x >= SIZE || y >= SIZE;
}

function freeCell(snake, random) {
  const cells = Array.from({ length: SIZE * SIZE }, (_, at) => ({ x: at % SIZE, y: Math.floor(at / SIZE) }));
  const free = cells.filter((cell) => !snake.some((part) => same(part, cell)));
  return free[Math.floor(random() * free.length)];
}
