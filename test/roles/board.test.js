import { once } from 'node:events';
import { launchBrowser } from '@gstack/browser';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { machine } from '../support/machine.js';

let browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser?.close());

const VARIANTS = {
  'v/a-calm.html': '<h1>Calm</h1>',
  'v/b-<b>bold.html': '<h1></h1><script>document.querySelector("h1").textContent = "Bold"</script>',
  'v/c-curious.html': `<h1></h1><script>
    let seen = document.referrer;
    try { seen += parent.location.href; } catch {}
    document.querySelector('h1').textContent = seen || 'Nothing';</script>`,
  'v/notes.txt': 'not a variant',
};

async function openBoard(...args) {
  const folder = machine().write(VARIANTS);
  const running = folder.gstackAsync('board', 'v', '--no-open', ...args);
  onTestFinished(() => running.child.kill());
  const [url] = /http\S+/.exec(await once(running.child.stderr, 'data'));
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  await page.goto(url);
  return { folder, running, page, url };
}

test('the board shows the variants side by side, and returns the choice and the comments', async () => {
  const { folder, running, page, url } = await openBoard('--json');
  const headingOf = (at) => page.frameLocator('iframe').nth(at).getByRole('heading').textContent();
  expect([await headingOf(0), await headingOf(1), await headingOf(2)]).toEqual(['Calm', 'Bold', 'Nothing']);
  const [first, second] = await Promise.all([0, 1].map((at) => page.locator('iframe').nth(at).boundingBox()));
  expect(second.y).toBe(first.y);
  expect(second.x).toBeGreaterThan(first.x + first.width);
  expect((await fetch(new URL('/', url), { method: 'POST', body: 'choice=A' })).status).toBe(404);

  await page.getByLabel('Show at phone width').check();
  expect(await page.frames()[1].evaluate(() => innerWidth)).toBe(375);
  await page.getByRole('radio', { name: 'B: b-<b>bold' }).check();
  await page.getByLabel('Comment on A').fill('Too quiet & pâle');
  await page.getByLabel('Why this one?').fill('It leads\nwith the price.');
  await page.getByRole('button', { name: 'Send my choice' }).click();
  await page.getByText('You can close this tab').waitFor();
  const result = await running;
  expect(result.code).toBe(0);
  expect(result.json()).toMatchObject({
    choice: { label: 'B', file: folder.path('v/b-<b>bold.html') },
    comment: 'It leads\nwith the price.',
    variants: [{ comment: 'Too quiet & pâle' }, { comment: '' }, { comment: '' }],
  });
});

test('none may be chosen', async () => {
  const { running, page } = await openBoard();
  await page.getByLabel('Why this one?').fill('All too busy.');
  await page.getByRole('button', { name: 'None of these' }).click();
  expect(await running).toMatchObject({ code: 1, stdout: 'None was chosen.\nComment: All too busy.\n' });
});

test('it gives up when nobody comes, and needs something to compare', () => {
  const folder = machine().write(VARIANTS);
  const board = (...args) => folder.gstack('board', '--no-open', ...args);
  expect(board('v', '--timeout', '50ms').stderr).toContain('Nobody chose');
  expect(board('v/a-calm.html').stderr).toContain('2 to 12 variants, not 1');
  expect(board('v/notes.txt').code).toBe(2);
});
