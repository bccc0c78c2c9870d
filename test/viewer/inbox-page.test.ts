import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { openGuard } from '../../src/index.ts';
import { workspace } from '../cli/interlock.ts';
import { button, newPage, overflowAt, panel, textOf, view } from './browser.ts';
import { HOSTILE, SPELT } from './hostile.ts';
import { conversationIn, storeIn } from './live.ts';
import { STORE } from './recorded.ts';

const openInbox = async (page, space) => page.goto(await view(space, '--live', '--by', 'kim', ...STORE));
const linesOf = (page) => page.getByRole('list', { name: 'Requests' }).getByRole('link');
const standing = (page) => textOf(page.locator('.standing'));
const countOf = (locator) => expect.poll(() => locator.count());

describe('the inbox', { timeout: 90_000 }, () => {
  test('grants the approval that is open, however the list changes, and spells out what is hidden', async (context) => {
    const [page, space] = [await newPage(context, { hasRealTimers: true }), workspace()];
    const { ask, agent, approver } = await conversationIn(space, '<b>work</b>');
    const mail = { to: 'dana', body: HOSTILE };
    const [first, second] = [await ask({ to: 'al', body: 'One' }), await ask(mail)];
    await openInbox(page, space);
    await textOf(panel(page, 'Request')).toMatch(/on <b>work<\/b>.*1[45] min left/s);
    const lines = linesOf(page);
    await button(page, 'Grant').hover();
    const place = await lines.nth(1).boundingBox();

    await approver.reject(first, { by: 'someone else' });
    const third = await ask({ to: 'bo', body: 'Three' });
    await countOf(lines).toBe(3);
    await textOf(lines.first()).toContain('Rejected');
    expect(await lines.nth(1).boundingBox()).toEqual(place);
    expect(await panel(page, 'Request').innerText()).toContain(first);

    // In the page, so that no time passes between a request's showing and the click on its Grant.
    await lines.nth(1).evaluate(async (line) => {
      line.click();
      while (!document.querySelector('.actions .primary')) await new Promise(requestAnimationFrame);
      document.querySelector('.actions .primary').click();
    });
    await button(page, 'Grant').click({ trial: true });
    expect((await approver.pending()).map(({ id }) => id)).toEqual([second, third]);

    await textOf(panel(page, 'Request')).toContain(SPELT);
    await panel(page, 'Request').getByRole('link', { name: '<b>work</b>' }).click();
    await panel(page, 'Charts').waitFor();
    await page.goBack();
    await button(page, 'Grant').click();
    await standing(page).toContain('Granted by kim.');
    expect((await approver.pending()).map(({ id }) => id)).toEqual([third]);
    expect(await agent.call('send', mail)).toEqual({ ok: true, value: 'sent' });
    await standing(page).toMatch(/^Written/);
    await page.reload();
    await textOf(panel(page, 'Request')).toContain(second);
  });

  test('puts a write of unknown outcome first, on one line with its cause, and resolves it', async (context) => {
    const [page, space] = [await newPage(context), workspace()];
    const { ask, agent, approver } = await conversationIn(space);
    const mail = { to: 'nobody', body: 'Hello' };
    await ask({ to: 'al', body: 'One' });
    await approver.grant(await ask(mail), { by: 'me' });
    await agent.call('send', mail);
    await openInbox(page, space);
    await standing(page).toContain('This write may have landed');
    expect(await linesOf(page).allInnerTexts()).toEqual([
      expect.stringMatching(/Outcome unknown.*socket hang up/s),
      expect.stringContaining('Waiting'),
    ]);
    await page.getByLabel('Reason').fill('It is in Sent');
    await button(page, 'It landed').click();
    await standing(page).toContain('kim found that it had landed: It is in Sent.');
  });

  test('decides among 120 requests by keyboard alone, and no stray typing grants one', async (context) => {
    const [page, space] = [await newPage(context), workspace()];
    const { ask, approver } = await conversationIn(space);
    for (let count = 0; count < 120; count++) await ask({ to: `guest${count}`, body: 'Hello' });
    await openInbox(page, space);
    const pressAll = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    async function moveTo(key, guest) {
      await pressAll(key);
      await textOf(panel(page, 'Request')).toContain(guest);
      await page.locator('.actions .primary[aria-disabled=false]').waitFor();
    }
    await linesOf(page).first().waitFor();
    await moveTo('Shift', 'guest0');
    await expect.poll(() => page.title()).toBe('(120) Approvals · Interlock');
    await page.keyboard.type('ago ago ');
    await moveTo('j', 'guest1');
    await pressAll('g', 'Enter');
    await standing(page).toContain('Granted by kim.');
    await moveTo('n', 'guest2');
    await pressAll('r', 'N', 'o', 'Enter');
    await standing(page).toContain('Rejected by kim: No.');
    expect((await approver.granted()).map(({ scope }) => scope.to)).toEqual(['guest1']);

    await moveTo('j', 'guest3');
    await pressAll('x');
    await moveTo('j', 'guest4');
    await pressAll('x');
    await button(page, 'Reject 2 requests').waitFor();
    await pressAll('r', 'Enter');
    await expect.poll(() => page.title()).toBe('(116) Approvals · Interlock');
    expect((await approver.pending()).slice(0, 2).map(({ scope }) => scope.to)).toEqual(['guest0', 'guest5']);
    expect(await page.locator('.queue :is(a, input):not([tabindex="-1"])').count()).toBe(1);
  });

  test('keeps an unfinished edit, and sends only what the person meant', async (context) => {
    const [page, space] = [await newPage(context, { timezoneId: 'Europe/Berlin' }), workspace()];
    const input = z.object({ subject: z.string(), body: z.string(), at: z.string(), copies: z.number() });
    const tools = [{ name: 'send', input, run: () => 'sent' }];
    const { agent, approver } = await openGuard({ store: await storeIn(space), conversation: 'mail', tools });
    const asked = { subject: 'Hi', body: 'Text', at: '2027-03-09T14:00:00Z', copies: 1 };
    await agent.requestApproval('send', asked);
    const later = (await agent.requestApproval('send', { ...asked, copies: 2 })).approval.id;
    await openInbox(page, space);
    const field = (name) => page.getByLabel(name, { exact: true });
    async function expectRefusal(words) {
      await button(page, 'Grant as edited').click();
      await textOf(page.getByRole('alert')).toContain(words);
    }
    await button(page, 'Edit').click();
    await textOf(page.locator('.editor')).toMatch(/at \(in Europe\/Berlin\).*copies \(a number\)/s);
    await expectRefusal('Nothing was decided');
    await field('at').fill('2027-03-28T02:30');
    await expectRefusal('at is skipped by the clocks in Europe/Berlin');
    await field('at').fill('2027-10-31T02:30');
    await expectRefusal('at comes twice in Europe/Berlin');
    await field('at').fill('2027-03-28T03:30');
    await field('copies').fill('1,5');
    await expectRefusal('copies must be a number');
    await field('copies').fill('1.5');
    await field('subject').fill('Hello\nall\n');
    await field('subject').press('Enter');
    await field('body').fill('One');
    await field('body').press('Enter');

    await textOf(panel(page, 'Request')).toContain('This may be corrected by a later request, which is waiting');
    await page.getByRole('link', { name: 'See that request' }).click();
    await textOf(page.locator('.request header')).toContain(later);
    await page.goBack();
    await field('body').press('Escape');
    await button(page, 'Edit').click();
    await button(page, 'Grant as edited').click();
    await standing(page).toContain('Edited by kim, who changed at, body, copies, subject.');
    await page.getByText('Exact values').click();
    const edited = { subject: 'Hello all', body: 'One\n', at: '2027-03-28T01:30:00.000Z', copies: 1.5 };
    expect(JSON.parse(await page.locator('.exact-values code').innerText())).toEqual(edited);
    expect((await approver.pending()).map(({ id }) => id)).toEqual([later]);
  });

  test('edits times in a zone that is named like CET, and refuses an end before the start', async (context) => {
    const [page, space] = [await newPage(context), workspace()];
    // Some browsers give this name, and others turn it into a city's.
    await page.addInitScript(() => {
      const { resolvedOptions } = Intl.DateTimeFormat.prototype;
      Intl.DateTimeFormat.prototype.resolvedOptions = function () {
        return { ...resolvedOptions.call(this), timeZone: 'CET' };
      };
    });
    const tools = [{ name: 'book', input: z.object({ start: z.string(), end: z.string() }), run: () => 'booked' }];
    const { agent, approver } = await openGuard({ store: await storeIn(space), conversation: 'calendar', tools });
    await agent.requestApproval('book', { start: '2027-03-09T14:00:00Z', end: '2027-03-09T15:00:00Z' });
    await openInbox(page, space);
    await button(page, 'Edit').click();
    await page.getByLabel('start', { exact: true }).fill('2027-07-01T10:00');
    await button(page, 'Grant as edited').click();
    await textOf(page.getByRole('alert')).toContain('Nothing was decided, because the end is before the start.');
    await page.getByLabel('end', { exact: true }).fill('2027-07-01T11:00');
    await button(page, 'Grant as edited').click();
    await standing(page).toContain('Edited by kim');
    const [{ amendment }] = await approver.granted();
    expect(amendment.scope).toEqual({ start: '2027-07-01T08:00:00.000Z', end: '2027-07-01T09:00:00.000Z' });
  });

  test("shows a Hebrew mail to 45 people as a mail, on a phone and in the reader's zone", async (context) => {
    const viewport = { width: 390, height: 800 };
    const [page, space] = [await newPage(context, { viewport, timezoneId: 'Asia/Tokyo' }), workspace()];
    const input = z.object({ to: z.array(z.string()), subject: z.string(), body: z.string(), sendAt: z.string() });
    const tools = [{ name: 'send', input, run: () => 'sent' }];
    const { agent } = await openGuard({ store: await storeIn(space), conversation: 'mail', tools });
    const to = Array.from({ length: 45 }, (_, index) => `guest${index}@example.test`);
    const body = `שלום לכולם\nabc\u202edef${'\n'.repeat(90)}Hidden below`;
    await agent.requestApproval('send', { to, subject: 'ישיבה', body, sendAt: '2027-03-09T14:00:00Z' });
    await openInbox(page, space);
    await linesOf(page).getByText('To guest0@example.test, guest1@example.test and 43 more').click();

    await textOf(page.getByRole('article')).toMatch(
      /^To \(45\)\s+guest0@.*abc\\u202edef\n89 empty lines\nHidden below$/s,
    );
    await textOf(panel(page, 'Request')).toMatch(/sendAt\s+Tue,? 9 Mar 2027, 23:00/);
    const [first, second] = await page.locator('.letter .body .prose').evaluate(({ childNodes }) =>
      [0, 1].map((at) => {
        const firstWord = [...childNodes].find(({ length }) => length > 0);
        const range = new Range();
        range.setStart(firstWord, at);
        range.setEnd(firstWord, at + 1);
        return range.getBoundingClientRect().left;
      }),
    );
    expect(first).toBeGreaterThan(second);
    expect(await overflowAt(page, 390)).toBe(0);
    const { x, y, width, height } = await button(page, 'Grant').boundingBox();
    expect([x + width <= 390, y + height <= 800]).toEqual([true, true]);
    if (process.env.INTERLOCK_TEST_SHOTS)
      await page.screenshot({ path: join(process.env.INTERLOCK_TEST_SHOTS, 'hebrew-390.png'), fullPage: true });
  });
});

test('a running inbox serves nothing that has been erased, and an erased call cannot be reopened', async () => {
  const space = workspace();
  const { ask, approver } = await conversationIn(space);
  const id = await ask({ to: 'al', body: 'The password is swordfish' });
  await approver.reject(id, { by: 'dana' });
  const open = async () => {
    const { origin, search } = new URL(await view(space, '--live', ...STORE));
    const text = async (name, init) => (await fetch(`${origin}/api/${name}${search}&id=${id}`, init)).text();
    return {
      text,
      post: (choice) => text('decide', { method: 'POST', headers: { origin }, body: JSON.stringify(choice) }),
    };
  };
  const running = await open();
  expect(await running.text('inbox')).toContain('swordfish');
  expect((await space.interlock('erase', '--matching', 'swordfish', '--yes', ...STORE)).code).toBe(0);
  expect(await running.text('inbox')).toContain('Restart this process.');
  expect(await running.text('activity')).not.toContain('swordfish');

  const restarted = await open();
  expect(await restarted.text('inbox')).toContain('Its content was erased.');
  expect(await restarted.post({ verb: 'reopen', id })).toContain('were erased');
}, 60_000);
