import { describe, expect, test } from 'vitest';
import { workspace } from '../cli/interlock.ts';
import { button, newPage, panel, textOf, view } from './browser.ts';
import { HOSTILE, SPELT } from './hostile.ts';
import { conversationIn } from './live.ts';
import { STORE } from './recorded.ts';

describe('the inbox', () => {
  test('grants the approval that is open, however the list changes, and spells out what is hidden', async (context) => {
    const [page, space] = [await newPage(context), workspace()];
    const { ask, agent, approver } = await conversationIn(space, '<b>work</b>');
    const mail = { to: 'dana', body: HOSTILE };
    const [first, second] = [await ask({ to: 'al', body: 'One' }), await ask(mail)];
    await page.goto(await view(space, '--live', '--by', 'kim', ...STORE));
    await textOf(panel(page, 'Decision')).toMatch(/on <b>work<\/b>.*1[45] min left/);
    const lines = page.locator('.queue button');
    await button(page, 'Grant').hover();
    const place = await lines.nth(1).boundingBox();

    await approver.reject(first, { by: 'someone else' });
    const third = await ask({ to: 'bo', body: 'Three' });
    await expect.poll(() => lines.count(), { timeout: 20_000 }).toBe(3);
    await textOf(lines.first()).toContain('finished');
    await page.mouse.down();
    await page.mouse.up();
    expect(await lines.nth(1).boundingBox()).toEqual(place);
    expect(await panel(page, 'Decision').innerText()).toContain(first);

    // In the page, so that no time passes between opening an item and looking at its buttons.
    const ready = await lines.nth(1).evaluate(async (line) => {
      line.click();
      await new Promise(requestAnimationFrame);
      return [...document.querySelectorAll('.actions button')].map(({ disabled }) => !disabled);
    });
    expect(ready).toEqual([false, false]);
    expect((await approver.pending()).map(({ id }) => id)).toEqual([second, third]);

    await textOf(panel(page, 'Decision')).toContain(SPELT.replaceAll('"', '\\"'));
    await button(page, 'Grant').click();
    await textOf(page.getByRole('status')).toContain('Granted.');
    expect((await approver.pending()).map(({ id }) => id)).toEqual([third]);
    expect(await agent.call('send', mail)).toEqual({ ok: true, value: 'sent' });
  });

  test('resolves a write of unknown outcome, by keyboard', async (context) => {
    const [page, space] = [await newPage(context), workspace()];
    const { ask, agent, approver } = await conversationIn(space);
    const mail = { to: 'nobody', body: 'Hello' };
    await approver.grant(await ask(mail), { by: 'me' });
    await agent.call('send', mail);
    await page.goto(await view(space, '--live', '--by', 'kim', ...STORE));
    await textOf(panel(page, 'Decision')).toContain('This write may have landed');
    await button(page, 'It landed').click({ trial: true });
    await page.getByLabel('Reason').fill('It is in Sent');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await textOf(page.getByRole('status')).toContain('Resolved as applied.');
    const { events } = await space.json('show', 'work', ...STORE);
    expect(events.at(-1)).toMatchObject({
      type: 'write.resolved',
      data: { by: 'kim', applied: true, reason: 'It is in Sent' },
    });
  });
});
