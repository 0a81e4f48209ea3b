import { expect, test } from 'playwright/test';

test.use({ baseURL: process.env.BASE_URL ?? 'http://localhost:8137' });

test('switch-by-keyboard', async ({ page }) => {
  await page.goto('/');
  await page.getByRole('checkbox', { name: 'No walls', exact: true }).press('Space');
  await expect(page.getByRole('checkbox', { name: 'No walls', exact: true })).toBeChecked();
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Space');
  await expect(page.getByText('Paused').filter({ visible: true })).not.toHaveCount(0);
  await expect(page.getByRole('checkbox', { name: 'No walls', exact: true })).toBeChecked();
});
