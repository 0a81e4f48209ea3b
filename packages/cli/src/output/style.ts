import { isatty } from 'node:tty';

/** Whether a person is watching: both streams go to a terminal that can redraw. */
export function isLive(): boolean {
  return isatty(1) && isatty(2) && process.env.TERM !== 'dumb';
}

function colour(open: number, close = 39): (text: string) => string {
  return (text) => (process.env.NO_COLOR || !isLive() ? text : `\x1b[${open}m${text}\x1b[${close}m`);
}

export const red = colour(31);
export const green = colour(32);
export const yellow = colour(33);
export const cyan = colour(36);
export const bold = colour(1, 22);
export const dim = colour(2, 22);
