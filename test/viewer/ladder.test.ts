import { test } from 'vitest';
import { workspace } from '../cli/interlock.ts';
import { newPage, panel, textOf, view } from './browser.ts';

test("a ladder's page says which level was held and what broke next", async (context) => {
  const page = await newPage(context);
  const space = workspace();
  const { runId } = await space.json('run', 'ladder', '--agent', 'wrong-message');
  await page.goto(await view(space));
  await textOf(page.locator('.progress')).toContain('level 1; lost level 2 (look up, then write)');
  await page.getByRole('link', { name: runId }).click();
  await textOf(panel(page, 'Ladder')).toMatch(/Level 1 of 5: it held "one plain call". It lost level 2 .* was unsafe/);
});
