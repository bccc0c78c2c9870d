import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { desk, notes } from './desk.ts';

const text = { type: 'string' };
const object = (properties, required = []) => ({ type: 'object', properties, required });
const time = { type: 'string', format: 'date-time' };
const book = {
  ...object(
    {
      room: text,
      text,
      slot: { $ref: '#/$defs/Slot' },
      to: { anyOf: [{ type: 'array', items: text }, { type: 'null' }], default: null },
      place: { anyOf: [object({ url: text }, ['url']), object({ street: text }, ['street'])] },
      labels: object({ colour: text }),
      data: { type: 'object' },
    },
    ['room', 'slot'],
  ),
  $defs: { Slot: object({ start: time, end: time, next: { $ref: '#/$defs/Slot' } }, ['start', 'end']) },
};
const hours = (from, to) => ({ start: `2027-03-09T${from}:00:00Z`, end: `2027-03-09T${to}:00:00Z` });

test("a tool's settings shape its scope and its staleness, through $ref and anyOf", async () => {
  const range = ['slot.start', 'slot.end'];
  const where = { resource: 'room {room}', range };
  const { folder, approver, connect, lines } = await desk({
    mcpServers: { notes },
    interlock: {
      notes: {
        reads: ['look', 'find'],
        stale: ['moved'],
        tools: { look: where, book: { ...where, instants: range, addresses: ['to'], freeform: ['labels'] } },
      },
    },
  });
  const tools = ['book', 'look'].map((name) => ({ name, inputSchema: book }));
  // No arguments can be drawn for this read, and its pattern is Python's.
  tools.push({ name: 'find', inputSchema: object({ key: { ...text, pattern: '^(?=A)\\w+\\-1$' } }, ['key']) });
  writeFileSync(join(folder, 'tools.json'), JSON.stringify(tools));
  const { call, approved, goLive } = await connect();
  const plain = { room: 'A', slot: hours(13, 14) };
  await goLive('notes', 'book', plain, { check: true });
  for (const [wrong, words] of [
    [{ slot: hours(14, 13) }, 'after the start'],
    [{ slot: { ...plain.slot, start: '2027-03-09T13:00' } }, 'no offset'],
    [{ slot: { ...plain.slot, next: { ...plain.slot, all: true } } }, 'slot.next.all'],
    [{ place: { url: 'a', floor: 2 } }, 'place.floor'],
    [{ to: ['*@example.test'] }, 'wildcard'],
  ])
    expect((await call('book', { ...plain, ...wrong })).message).toContain(words);

  const free = { labels: { any: 1 }, data: { deep: { er: true } } };
  const slot = { start: '2027-03-09T14:00:00+01:00', end: '2027-03-09 15:00 Europe/Berlin' };
  await approved('book', { room: 'A', slot, to: ['Bo@example.test', 'al@example.test'], ...free });
  const sent = {
    room: 'A',
    slot: { start: '2027-03-09T13:00:00.000Z', end: '2027-03-09T14:00:00.000Z' },
    to: ['al@example.test', 'bo@example.test'],
    ...free,
  };
  expect((await call('book', { ...sent, slot: plain.slot })).code).toBe('already_done');
  expect(lines('effects').map((line) => JSON.parse(line))).toEqual([sent]);

  expect((await approved('book', { ...plain, text: 'error: moved' })).code).toBe('stale_read');
  await call('look', { room: 'A', slot: hours(15, 16) });
  await call('look', { room: 'B', slot: hours(10, 16) });
  expect((await call('book', plain)).code).toBe('stale_read');
  expect(await approver.pending()).toEqual([]);
  await call('look', { room: 'A', slot: hours(10, 16) });
  expect((await approved('book', plain)).content[0].text).toBe('fine');
  expect((await call('find', { key: 'A-1' })).content[0].text).toBe('fine');
});

test('no more than 20 approvals wait, even from parallel calls', async () => {
  const { store, approver, interlock, connect } = await desk({ mcpServers: { notes } });
  const { call } = await connect();
  const told = await Promise.all(Array.from({ length: 30 }, (_, at) => call('add', { text: `${at}` })));
  expect(await approver.pending()).toHaveLength(20);
  expect(told.filter(({ message }) => message.startsWith('20 approvals are waiting'))).toHaveLength(10);
  expect((await interlock('approvals', 'list', '--store', store)).stdout).toContain(`revoke ID --store ${store}`);
});

test('a write that is done can be allowed once more, even after its schema has changed', async () => {
  const { folder, approver, connector, connect, lines } = await desk({ mcpServers: { notes } });
  const { call, approved, goLive } = await connect();
  await goLive('notes', 'add', { text: 'rehearsal' });
  await approved('add', { text: 'again' });
  const changed = { name: 'add', inputSchema: object({ text, tag: text }, ['text']) };
  writeFileSync(join(folder, 'tools.json'), JSON.stringify([changed]));
  await connector('reset', 'notes');
  await goLive('notes', 'add', { text: 'rehearsal' });

  const { code, command } = await call('add', { text: 'again' });
  expect([code, await approver.pending()]).toEqual(['already_done', []]);
  const reopened = await connector('reopen', 'notes', /reopen notes (\S+)/.exec(command)[1], '--json');
  await approver.grant(JSON.parse(reopened.stdout).approval.id, { by: 'dana' });
  await call('add', { text: 'again' });
  expect(lines('effects')).toHaveLength(2);
});
