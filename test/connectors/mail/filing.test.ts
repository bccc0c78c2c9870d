import { describe, expect, test } from 'vitest';
import { given } from './fixture.ts';

/** An Inbox with a message to move, and one that another program has flagged as deleted. */
async function withInvoice(context, without = /^$/) {
  const box = await given(context);
  box.imap.rewrite = (text) => text.replace(/CAPABILITY .*/g, (line) => line.replace(without, ''));
  for (const subject of ['Invoice', 'Flagged']) await box.put({ subject });
  await box.other.mailboxOpen('INBOX');
  await box.other.messageFlagsAdd('2', ['\\Deleted']);
  const counts = async () => [(await box.stored(box.me)).length, (await box.stored(box.me, 'Archive')).length];
  return { ...box, counts, move: { id: await box.idOf('invoice'), folder: 'Archive' } };
}

describe('a move', () => {
  test.for([/^$/, / MOVE\b/])('deletes nothing else, on a server without %s', async (without, context) => {
    const { approved, move, counts } = await withInvoice(context, without);
    expect([(await approved('move', move)).ok, await counts()]).toEqual([true, [1, 1]]);
  });

  test('is refused by a server that could only make it by deleting', async (context) => {
    const { approved, move, counts } = await withInvoice(context, / (MOVE|UIDPLUS)\b/g);
    expect((await approved('move', move)).message).toContain('risk of deleting others');
    expect(await counts()).toEqual([2, 0]);
  });

  test('whose reply is lost is found, even by another process', async (context) => {
    const { imap, approved, restart, move, counts } = await withInvoice(context);
    imap.strike(/ MOVE /, { lose: 'reply' });
    imap.strike(/^$/, { lose: 'request' });
    expect((await approved('move', move)).code).toBe('outcome_unknown');
    expect((await (await restart()).call('move', move)).value).toMatchObject({ status: 'moved', folder: 'Archive' });
    expect(await counts()).toEqual([1, 1]);
  });

  test('that the server refuses is a clean failure', async (context) => {
    const { imap, other, approved, move, counts } = await withInvoice(context);
    await other.mailboxCreate('Bills');
    imap.strike(/ SELECT /, { before: () => other.mailboxDelete('Bills') });
    expect([(await approved('move', { ...move, folder: 'Bills' })).code, await counts()]).toEqual([
      'tool_failed',
      [2, 0],
    ]);
  });

  test('to a folder that holds all mail is found there, under its old UID', async (context) => {
    const { imap, other, put, approved, idOf } = await given(context);
    const old = { subject: 'Old', messageId: '<old@x>', date: new Date('2026-01-01') };
    for (const folder of ['INBOX', 'All Mail']) await put(old, { folder });
    for (let number = 0; number < 50; number++) await put({ subject: 'Later' }, { folder: 'All Mail' });
    // Such a server only takes the message out of the Inbox.
    await other.mailboxOpen('INBOX');
    imap.strike(/ MOVE /, { before: () => other.messageDelete('1') });
    const { value } = await approved('move', { id: await idOf('old'), folder: 'All Mail' });
    expect(value).toEqual({ id: await idOf('old'), status: 'moved', folder: 'All Mail' });
  });

  test('is outdated if someone else has filed the message meanwhile', async (context) => {
    const { other, granted, call, move } = await withInvoice(context);
    await granted('move', move);
    await other.messageMove('1', 'Deleted Items');
    expect((await call('move', move)).code).toBe('approval_outdated');
  });
});

test('a renumbered folder gives one line, and changes nothing', async (context) => {
  const { put, other, me, ana, granted, call, idOf, stored } = await given(context);
  await put({ subject: 'Invoice' }, { folder: 'Bills' });
  const move = { id: await idOf('invoice', { folder: 'Bills' }), folder: 'Archive' };
  const reply = { to: [ana], subject: 'Re: Invoice', body: 'Paid.', inReplyTo: move.id };
  await granted('move', move);
  await granted('send', reply);
  await other.mailboxDelete('Bills');
  await other.mailboxCreate('Bills');
  await put({ subject: 'Another, with the same UID' }, { folder: 'Bills' });
  for (const result of [await call('read', { id: move.id }), await call('move', move), await call('send', reply)]) {
    expect(result.code).toBe('tool_failed');
    expect(result.message).toMatch(
      /^.*The server has renumbered the folder Bills, so its ids no longer hold. Search again.$/,
    );
  }
  expect([await stored(me, 'Archive'), await stored(ana)]).toEqual([[], []]);
  expect((await call('read', { id: await idOf('another') })).ok).toBe(true);
});

test('a draft whose reply is lost is found, and not saved twice', async (context) => {
  const { imap, call, stored, me, ana } = await given(context);
  const draft = { to: [ana], subject: 'Plan', body: 'Hello' };
  imap.strike(/^\r\n/, { skip: 1, lose: 'reply' });
  expect((await call('draft', draft)).code).toBe('outcome_unknown');
  expect((await call('draft', draft)).value).toEqual({ id: expect.any(String), status: 'draft saved' });
  expect(await stored(me, 'Drafts')).toHaveLength(1);
});
