import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import PostalMime from 'postal-mime';
import { expect, test } from 'vitest';
import { workspace } from '../cli/interlock.ts';
import { PASSWORD as CALDAV_PASSWORD } from '../connectors/caldav/client.ts';
import { at, login, lunch, lunchEvent, spring } from '../connectors/caldav/fixture.ts';
import { radicaleAccount } from '../connectors/caldav/radicale.ts';
import { freshMailbox } from '../connectors/mail/fixture.ts';
import { PASSWORD as MAIL_PASSWORD } from '../connectors/mail/servers.js';
import { desk, FILESYSTEM, node } from '../connectors/mcp/desk.ts';
import { recordPassedCheck } from '../connectors/passed-check.ts';
import { openForTest } from '../events/locations.ts';
import { accessibilityFaults, button, newPage, overflowAt, panel, textOf, view } from './browser.ts';

/** A folder for a screenshot of each stop, at each width, in light and dark. docs/inbox.png is `event-1440-light.png`. */
const SHOTS = process.env.INTERLOCK_TEST_SHOTS;

async function expectGoodLooks(page, name) {
  // Buttons that are off are pale, and axe does not check their contrast.
  await page.locator('[aria-disabled=true]').first().waitFor({ state: 'detached' });
  for (const width of [390, 800, 1440]) {
    expect(await overflowAt(page, width), `${name} at ${width} px`).toBe(0);
    for (const colorScheme of SHOTS ? ['dark', 'light'] : []) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: join(SHOTS, `${name}-${width}-${colorScheme}.png`) });
    }
  }
  expect(await accessibilityFaults(page)).toEqual([]);
}

const TODO = Array.from({ length: 30 }, (_, index) => `- Item ${index + 1} of the move to the new office\n`).join('');

test('a person takes mail, a calendar and files live from the inbox, behind a real proxy', {
  timeout: 400_000,
}, async (context) => {
  const page = await newPage(context, { timezoneId: 'Europe/Berlin' });
  page.setDefaultTimeout(60_000);
  const { options, stored, ana, bo, cy } = await freshMailbox(context, 'example.test');
  const account = await radicaleAccount(context);
  const guests = [ana, bo].map((address) => `ATTENDEE:mailto:${address}`);
  await account.put('lunch.ics', lunchEvent('LOCATION:Canteen', ...guests));
  const space = workspace();
  const todo = join(space.folder, 'notes', 'todo.md');
  mkdirSync(join(space.folder, 'notes'));
  writeFileSync(todo, TODO);
  const { store, connect, interlock } = await desk({
    mail: { mail: options },
    caldav: {
      calendar: { url: account.origin + account.path, ...login, username: account.username, ...account.options },
    },
    mcpServers: { files: node(FILESYSTEM, join(space.folder, 'notes')) },
    interlock: { files: { reads: ['read_text_file'] } },
  });
  const { call } = await connect('legacy', {
    INTERLOCK_WAIT: '1s',
    TEST_MAIL_PASSWORD: MAIL_PASSWORD,
    TEST_CALDAV_PASSWORD: CALDAV_PASSWORD,
  });

  const body =
    'Hello Ana, hello Bo,\n\nThe final total for the move is $48,250. Lunch on Tuesday is now at one.\n\nDana';
  const mail = { to: [ana, bo], cc: [cy], subject: 'Budget for the move', body };
  await call('mail_send', mail);
  await call('calendar_list', spring);
  await call('calendar_update', { ...lunch, ...at('03-09', 13, 14), attendees: [ana, cy], location: 'Noodle bar' });
  await call('read_text_file', { path: todo });
  await call('write_file', { path: todo, content: TODO.replace('Item 15 of the move', 'Item 15 of the trip') });
  // A real check takes seconds, so only the mail connector is left to run its own.
  for (const name of ['calendar', 'files']) await recordPassedCheck(await openForTest(store), name);
  await page.goto(await view(space, '--live', '--by', 'dana', '--store', store));

  const request = panel(page, 'Request');
  const standing = request.locator('.standing');
  async function open(title) {
    await page.getByRole('list', { name: 'Requests' }).getByRole('link', { name: title }).click();
    await textOf(request.locator('header h2')).toContain(title);
  }
  // The server may deliver a mail some time after it has accepted it.
  const textsTo = (address) =>
    expect.poll(async () => {
      const mails = await Promise.all((await stored(address)).map((text) => PostalMime.parse(text)));
      return mails.map(({ text }) => text.trim()).sort();
    });
  async function grantAndGoLive() {
    await button(page, 'Grant').click();
    await button(page, 'Go live and send').click();
  }

  await textOf(page.getByRole('article', { name: 'Mail' })).toMatch(
    /^To\s+ana@example.test\s+bo@example.test\s+Cc\s+cy@example.test\s+Subject\s+Budget for the move\s+Hello Ana/,
  );
  await expect.poll(() => page.title()).toBe('(3) Approvals · Interlock');
  await expectGoodLooks(page, 'mail');
  await grantAndGoLive();
  await textOf(standing).toContain('The write was made.');
  await textsTo(cy).toEqual([body]);
  await textOf(request.locator('.life')).toMatch(
    /Asked.*Granted by dana.*dry run.*went live.*Granted by dana.*started.*was made/s,
  );

  await open('Change "Lunch"');
  await textOf(panel(page, 'Before')).toMatch(
    /Tuesday,? 9 March 2027\s+12:00 to 13:00 CET.*− bo@example.test.*Canteen/s,
  );
  await textOf(panel(page, 'After')).toMatch(/13:00 to 14:00 CET.*\+ cy@example.test.*Noodle bar/s);
  await expectGoodLooks(page, 'event');
  await grantAndGoLive();
  await textOf(standing).toContain('The write was made.');
  expect(await account.get('lunch.ics')).toContain('LOCATION:Noodle bar');

  await open('todo.md');
  await textOf(panel(page, 'Change')).toMatch(
    /11 unchanged lines.*−\s+- Item 15 of the move.*\+\s+- Item 15 of the trip/s,
  );
  expect(await panel(page, 'Change').innerText()).not.toContain('Item 11 ');
  await button(page, 'Grant').click();
  await button(page, 'Go live and send').waitFor();
  await expectGoodLooks(page, 'file');
  writeFileSync(todo, `${TODO}Added by hand\n`);
  await button(page, 'Go live and send').click();
  await textOf(standing).toMatch(/^Outdated.*no longer as it was shown. Nothing was sent./s);
  expect(readFileSync(todo, 'utf8')).toContain('Added by hand');

  // An edit that the tool refuses comes back with its reason, and the next one is sent.
  const reminder = { to: [ana], subject: 'Reminder', body: 'See you on Monday.' };
  await call('mail_send', reminder);
  await open('Reminder');
  await button(page, 'Edit').click();
  await page.getByLabel('body').fill('See you on Tuesday.');
  await page.getByLabel('to', { exact: true }).fill('not an address');
  await button(page, 'Grant as edited').click();
  await textOf(standing).toMatch(/^Waiting.*The edit could not be used: The changed scope does not fit mail_send/s);
  await button(page, 'Edit').click();
  await page.getByLabel('to', { exact: true }).fill(bo);
  await expectGoodLooks(page, 'edit');
  await button(page, 'Grant as edited').click();
  await textOf(standing).toContain('The write was made.');
  await textsTo(bo).toEqual([body, 'See you on Tuesday.']);
  await textsTo(ana).toEqual([body]);

  // A request that is rejected, reopened and granted while its connector is off is not sent.
  const thanks = { to: [ana], subject: 'Thanks', body: 'Thank you.' };
  await call('mail_send', thanks);
  await open('Thanks');
  await button(page, 'Reject').click();
  await button(page, 'Reopen').click();
  await textOf(request).toContain('same call was rejected before');
  const writes = page.getByRole('switch', { name: 'Writes of mail' });
  await writes.click();
  await textOf(standing).toContain('The gate is shut: the writes of mail are switched off');
  await button(page, 'Grant').click();
  await textOf(standing).toMatch(/^Granted, but blocked.*The gate is shut/s);
  expect((await call('mail_send', thanks)).code).toBe('connector_disabled');
  await writes.click();
  const connector = page.locator('.connector', { has: writes });
  await connector.getByText('Dry run: nothing is sent').click();
  await expectGoodLooks(page, 'blocked');
  expect((await interlock('approvals', 'list', '--store', store)).stdout).toContain('The gate is shut');
  await connector.getByRole('button', { name: 'Go live: mail_send' }).click();
  await textOf(standing).toMatch(/^Granted\n/);
  await call('mail_send', thanks);
  await textOf(standing).toContain('The write was made.');
  await textsTo(ana).toEqual([body, 'Thank you.']);

  await call('mail_send', { ...mail, subject: 'Budget, again' });
  await page.setViewportSize({ width: 390, height: 800 });
  await page.getByRole('link', { name: 'All requests' }).click();
  await page.getByRole('checkbox', { name: 'Select Budget, again' }).check();
  await expect.poll(() => page.getByRole('list', { name: 'Requests' }).getByRole('link').count()).toBe(1);
  await expectGoodLooks(page, 'list');

  await page.getByRole('link', { name: 'Activity', exact: true }).click();
  const labels = () => expect.poll(() => page.locator('.activity .badge').allInnerTexts());
  await labels().toEqual([
    'Waiting',
    'Written',
    'Rejected',
    'Written',
    'Outdated',
    'Read',
    'Written',
    'Read',
    'Written',
  ]);
  await expectGoodLooks(page, 'activity');
  await page.getByLabel('Search').fill('noodle');
  await textOf(page.locator('.activity section')).toMatch(
    /^[^\n]+\n[\d:]+\s+Change "Lunch"[^\n]+\s+calendar · calendar_update\s+Written$/,
  );
  await page.getByLabel('Search').fill('');
  await page.getByLabel('Connector').selectOption('mail');
  await page.getByLabel('Show').selectOption('Written');
  await labels().toEqual(['Written', 'Written', 'Written']);
});
