import assert from 'node:assert/strict';
import { test } from 'node:test';
import { delay, newGame, SIZE, step, turn } from '../src/game.js';

const cells = (...pairs) => pairs.map(([x, y]) => ({ x, y }));
const coiled = (...tail) => ({
  ...newGame(),
  heading: 'up',
  snake: cells([1, 1], [1, 2], [2, 2], [2, 1], ...tail),
});

test('the snake moves one cell and keeps its length', () => {
  assert.deepEqual(step(newGame()).snake, cells([7, 9], [6, 9], [5, 9], [4, 9]));
});

test('it cannot turn back on itself', () => {
  assert.equal(step(turn(newGame(), 'left')).heading, 'right');
});

test('two quick turns are taken one after the other', () => {
  const game = step(step(turn(turn(newGame(), 'up'), 'left')));
  assert.deepEqual(game.snake[0], { x: 5, y: 8 });
});

test('eating grows it, scores, and puts new food on a free cell', () => {
  const game = step({ ...newGame(), snake: cells([0, 0]), food: { x: 1, y: 0 } }, () => 0);
  assert.deepEqual([game.snake.length, game.score, game.food], [2, 1, { x: 2, y: 0 }]);
});

test('a wall ends the game', () => {
  assert.ok(step({ ...newGame(), snake: cells([SIZE - 1, 0]) }).over);
});

test('with no walls, each edge leads to the opposite one, step after step', () => {
  for (const heading of ['up', 'down', 'left', 'right']) {
    let game = { ...newGame({ wraps: true }), heading, snake: cells([0, 0]) };
    for (let steps = 0; steps < SIZE; steps++) game = step(game);
    assert.deepEqual([game.over, game.snake], [false, cells([0, 0])]);
  }
});

test('with no walls, its body across the edge still ends the game', () => {
  const snake = cells([SIZE - 1, 0], [SIZE - 1, 1], [0, 1], [0, 0], [1, 0]);
  assert.ok(step({ ...newGame({ wraps: true }), snake }).over);
});

test('its body ends the game, but the tip of its tail does not', () => {
  assert.ok(step(turn(coiled([3, 1]), 'right')).over);
  assert.ok(!step(turn(coiled(), 'right')).over);
});

test('it gets faster, up to a limit', () => {
  assert.ok(delay({ score: 5 }) < delay({ score: 0 }));
  assert.equal(delay({ score: 100 }), delay({ score: 200 }));
});
