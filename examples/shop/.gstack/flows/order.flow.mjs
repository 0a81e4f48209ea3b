import { expect, test } from 'playwright/test';

test('order', async ({ page }) => {
  await page.goto('/');
  await page.getByRole('button', { name: 'Add Sencha' }).click();
  await page.getByRole('link', { name: 'Checkout' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('Test User');
  await page.getByRole('textbox', { name: 'Email' }).fill('qa@example.com');
  await page.getByRole('button', { name: 'Place order' }).click();
  await expect(page.getByRole('heading', { name: 'Thank you' })).toBeVisible();
});
