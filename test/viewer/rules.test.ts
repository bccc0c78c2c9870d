import { expect, test } from 'vitest';
import { workspace } from '../cli/interlock.ts';
import { rule } from '../guard/rules-fixture.ts';
import { newPage, panel, textOf, view } from './browser.ts';
import { conversationIn } from './live.ts';

test("the viewer shows a rule's state moving, and why a request waits", async (context) => {
  const page = await newPage(context);
  const space = workspace();
  const { agent, approver, ask } = await conversationIn(space);
  const machine = { initial: 'unused', states: { unused: { on: { WRITE: 'spent' } }, spent: {} } };
  await approver.setRules(
    { rules: [rule('allow', 'once', { machine, limit: { count: 5, per: '1d' } })] },
    { by: 'dana' },
  );
  await agent.call('send', { to: 'al@x.test', body: 'Hi' });
  await ask({ to: 'bo@x.test', body: 'Hi' });

  await page.goto(await view(space, '--live', '--store', 'test.db'));
  await textOf(panel(page, 'Request')).toContain(
    'the rule "once" (set by dana) does not apply: its machine has no transition',
  );
  await textOf(panel(page, 'Request')).toContain('New address "bo@x.test"');

  await panel(page, 'Request').getByRole('link', { name: 'work' }).click();
  const once = panel(page, 'Charts').getByRole('button', { name: /^rule once/ });
  const line = page.locator('.states [data-machine=rule]');
  await once.click();
  const current = () => page.locator('.drawing [data-state].current').first().getAttribute('data-state');
  await page.keyboard.press('End');
  await textOf(line).toContain('1 of 5 used');
  await expect.poll(current).toBe('machine.spent');
  await page.keyboard.press('Home');
  await page.keyboard.press('ArrowRight');
  await textOf(line).toContain('once: in the state unused');
  await expect.poll(current).toBe('machine.unused');
});
