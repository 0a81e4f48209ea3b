import { SIZE } from './game.js';

/** Draws in cells: the board is SIZE units wide, whatever the canvas measures. */
export function draw(canvas, { snake, food, heading, over }) {
  const pen = canvas.getContext('2d');
  pen.setTransform(canvas.width / SIZE, 0, 0, canvas.height / SIZE, 0, 0);
  for (let at = 0; at < SIZE * SIZE; at++) {
    const [x, y] = [at % SIZE, Math.floor(at / SIZE)];
    pen.fillStyle = (x + y) % 2 ? '#14232b' : '#172932';
    pen.fillRect(x, y, 1, 1);
  }
  if (food) {
    dot(pen, food, 0.55, '#ff6b6b2e');
    dot(pen, food, 0.34, '#ff6b6b');
    dot(pen, { x: food.x + 0.12, y: food.y - 0.34 }, 0.1, '#8ce99a');
  }

  pen.lineCap = 'round';
  for (let at = snake.length - 1; at > 0; at--) {
    const along = at / snake.length;
    pen.strokeStyle = `hsl(${140 + 50 * along} ${over ? 12 : 70}% ${62 - 16 * along}%)`;
    pen.lineWidth = 0.8 - 0.22 * along;
    reach(pen, snake[at], snake[at - 1]);
    reach(pen, snake[at - 1], snake[at]);
  }
  const [head] = snake;
  const sideways = heading === 'left' || heading === 'right';
  for (const side of [-0.19, 0.19]) {
    dot(pen, sideways ? { ...head, y: head.y + side } : { ...head, x: head.x + side }, 0.09, '#0c161c');
  }
}

/** A line one cell long. Towards a neighbour on the far side of the board, it runs off the near edge. */
function reach(pen, from, to) {
  const way = (distance) => (Math.abs(distance) > 1 ? -Math.sign(distance) : distance);
  pen.beginPath();
  pen.moveTo(from.x + 0.5, from.y + 0.5);
  pen.lineTo(from.x + 0.5 + way(to.x - from.x), from.y + 0.5 + way(to.y - from.y));
  pen.stroke();
}

function dot(pen, { x, y }, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x + 0.5, y + 0.5, radius, 0, 2 * Math.PI);
  pen.fill();
}
