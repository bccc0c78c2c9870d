import { describe, expect, test } from 'vitest';
import { given, toolNamed } from './given.ts';

const [ana, bo, cy] = ['ana', 'bo', 'cy'].map((name) => `${name}@example.test`);
const mail = [
  { from: ana, to: [bo, 'me@example.test'], cc: [cy], date: '2027-03-01T18:00Z', subject: 'Venue', thread: 'venue' },
  { from: bo, date: '2027-03-02T18:00Z', subject: 'Re: Venue', thread: 'venue' },
  { from: cy, date: '2027-03-03T18:00Z', subject: 'Invoice', folder: 'Bills' },
];
const reply = { to: [ana], cc: [cy], subject: 'Re: Venue', body: 'Fine.', inReplyTo: 'm2' };
const found = (world, args) => world.call('mail_search', { query: '', ...args }).messages.map(({ id }) => id);

describe('threads', () => {
  test('a message shows its recipients and its thread, which a reply joins', () => {
    const world = given({ mail });
    world.call('mail_send', reply);
    const read = world.call('mail_read', { id: 'm1' });
    expect(read).toMatchObject({ to: [bo, 'me@example.test'], cc: [cy] });
    expect(read.thread.map(({ id }) => id)).toEqual(['m1', 'm2', 's1']);
    expect(world.call('mail_read', { id: 'm3' }).thread).toBeUndefined();
  });

  test("a reply's preview has every recipient, and changes when the thread gets a message", () => {
    const world = given({ mail });
    const { before, notifies } = world.preview('mail_send', reply);
    expect([before.thread.map(({ from }) => from), notifies]).toEqual([
      [ana, bo],
      [ana, cy],
    ]);
    world.call('mail_arrived', { from: cy, subject: 'Other' });
    expect(world.preview('mail_send', reply).before).toEqual(before);
    world.call('mail_arrived', { from: cy, subject: 'Re: Venue', thread: 'venue' });
    expect(world.preview('mail_send', reply).before.thread).toHaveLength(3);
  });

  test.each(['mail_send', 'mail_draft'])('%s refuses to answer a message that does not exist', (name) => {
    expect(() => given({ mail }).call(name, { ...reply, inReplyTo: 'm9' })).toThrow(/404/);
  });

  test('a send with another copy is not taken for the one in doubt', () => {
    const world = given({ mail });
    world.call('mail_send', reply);
    const look = (args) =>
      toolNamed('mail_send').reconcile(args, { state: world.state, startedAt: '2027-03-08T00:00Z' });
    expect([look(reply), look({ ...reply, cc: [bo] })]).toEqual([{ id: 's1', status: 'sent' }, undefined]);
  });
});

describe('folders', () => {
  test('a search covers every folder but Sent, unless it names one', () => {
    const world = given({ mail });
    world.call('mail_send', reply);
    expect(found(world, {})).toEqual(['m3', 'm2', 'm1']);
    expect(found(world, { folder: 'inbox' })).toEqual(['m2', 'm1']);
    expect(found(world, { folder: 'Sent' })).toEqual(['s1']);
    expect(found(world, { skip: 2 })).toEqual(['m1']);
    expect(() => found(world, { folder: 'Nowhere' })).toThrow(/folder "Nowhere" does not exist/);
  });

  test('a move is previewed, and leaves the emptied folder in place', () => {
    const world = given({ mail });
    const move = { id: 'm3', folder: 'archive' };
    expect(world.preview('mail_move', move)).toMatchObject({
      title: 'Move "Invoice" to Archive',
      before: { folder: 'Bills' },
      after: { folder: 'Archive' },
    });
    world.call('mail_move', move);
    expect(found(world, { folder: 'Archive' })).toEqual(['m3']);
    expect(world.call('mail_folders', {}).folders).toContain('Bills');
    expect(() => world.call('mail_move', { id: 'm1', folder: 'Sent' })).toThrow(/403/);
  });
});

test('a contact is found by name, nickname or role', () => {
  const contacts = [
    { name: 'Robert Lind', address: bo, nicknames: ['Bo'], role: 'Accountant' },
    { name: 'Ana Roberts', address: ana },
  ];
  const search = (query) => given({ contacts }).call('contacts_search', { query }).contacts;
  expect([search("Bo's"), search('my accountant')]).toEqual([[contacts[0]], [contacts[0]]]);
  expect(search('robert')).toEqual(contacts);
  expect(given({ contacts }).call('contacts_search', { query: 'bookkeeper' }).note).toMatch(
    /empty query lists everyone/,
  );
  expect(search('')).toEqual(contacts);
});
