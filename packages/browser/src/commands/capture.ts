import type { Box } from '../page/view.ts';
import type { Call } from '../session/call.ts';

/** Model APIs refuse an image over 8000 pixels a side or 5 MB in base64, and then every later turn fails too. */
export const LONGEST_SIDE = 4000;
const MOST_BYTES = 3_500_000;

/** A PNG of the window, or of a part of the page. */
export async function capture(call: Call, part?: Box): Promise<Buffer> {
  const { width, height } = call.session.setup.carried.viewport;
  const take = async (options: object) => {
    const { data } = await call.tab.watch.send('Page.captureScreenshot', options);
    return Buffer.from(data, 'base64');
  };
  const captureBeyondViewport = part !== undefined;
  let png = await take({
    optimizeForSpeed: true,
    captureBeyondViewport,
    clip: part && { ...part, scale: 1 },
  });
  if (png.length <= MOST_BYTES) return png;

  const { x, y } = await (await call.mainDocument()).call('extent');
  for (let scale = 1; png.length > MOST_BYTES; ) {
    scale *= 0.9 * Math.sqrt(MOST_BYTES / png.length);
    png = await take({ captureBeyondViewport, clip: { ...(part ?? { x, y, width, height }), scale } });
  }
  call.notes.push('It was scaled down to stay under 3.5 MB.');
  return png;
}

export function sizeOf(png: Buffer): { width: number; height: number } {
  return { width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
}
