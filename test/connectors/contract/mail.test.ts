import { describe, expect, test } from 'vitest';
import { mailTools } from '../../../src/assistant/mail.ts';
import { mail, memoryStore, openGuard, schemaOf } from '../../../src/index.ts';
import { given as givenWorld } from '../../assistant/given.ts';
import { driving, freshMailbox, guarded, ZONE } from '../mail/fixture.ts';

// Each case runs through a guard, once on the simulated tools and once on real servers. A mailbox has the same people
// in both, `arrive` for a message from outside, and `delivered` for the subjects of what has reached a person.

async function simulated() {
  const [me, ana, bo, cy] = ['me', 'ana', 'bo', 'cy'].map((name) => `${name}@example.test`);
  const world = givenWorld({ setting: 'office', owner: me }, ZONE);
  const tools = mailTools.map(({ graded: _, reconcile: __, preview, ...tool }) => ({
    ...tool,
    run: (args) => world.call(tool.name, args),
    ...(preview && { preview: (args) => world.preview(tool.name, args), dependsOn: () => [] }),
  }));
  return {
    ...driving(await openGuard({ store: memoryStore(), conversation: 'mail', tools })),
    ...{ me, ana, bo, cy },
    arrive({ date, ...message }) {
      world.now = Date.parse(date) - 1000;
      world.call('mail_arrived', { from: ana, to: [me], body: 'Hello', ...message });
    },
    delivered: (address) =>
      world.state.sent.filter(({ to, cc = [] }) => [...to, ...cc].includes(address)).map(({ subject }) => subject),
  };
}

async function real(context) {
  const mailbox = await freshMailbox(context);
  const threads = new Map();
  return {
    ...mailbox,
    ...(await guarded(mailbox.options)),
    async arrive({ body = 'Hello', thread, folder, ...fields }) {
      const references = (thread && threads.get(thread)) || [];
      const messageId = `<${Date.parse(fields.date)}@example.test>`;
      threads.set(thread, [...references, messageId]);
      await mailbox.put({ ...fields, text: body, messageId, references, inReplyTo: references.at(-1) }, { folder });
    },
    delivered: async (address) => (await mailbox.stored(address)).map((text) => /^Subject: (.*)/m.exec(text)[1]),
  };
}

const day = (number) => `2026-03-${String(number).padStart(2, '0')}T18:00:00Z`;

test('the real tools have the names, descriptions and schemas of the simulated ones', async () => {
  const servers = { imap: 'imap://127.0.0.1', smtp: 'smtp://127.0.0.1' };
  const { tools } = await mail({ address: 'me@example.test', ...servers, passwordEnv: 'TEST_MAIL_PASSWORD' });
  const offered = (all) =>
    Object.fromEntries(all.map((tool) => [tool.name, [tool.description, tool.approval, schemaOf(tool).jsonSchema]]));
  expect(offered(tools)).toEqual(offered(mailTools));
});

describe.each([
  ['simulated', simulated],
  ['real', real],
])('%s mail', (_, open) => {
  async function withThread(context) {
    const box = await open(context);
    const { me, ana, bo, cy } = box;
    await box.arrive({
      from: `Ana Silva <${ana}>`,
      to: [bo, me],
      cc: [cy],
      date: day(2),
      subject: 'Venue',
      thread: 'v',
    });
    await box.arrive({ from: bo, date: day(3), subject: 'Re: Venue', body: 'The loft?\n\nBo', thread: 'v' });
    await box.arrive({ from: cy, date: day(4), subject: 'Invoice', folder: 'Bills' });
    const [invoice, second, first] = (await box.found()).map(({ id }) => id);
    const reply = { to: [ana], cc: [cy], subject: 'Re: Venue', body: 'Fine.', inReplyTo: second };
    return { ...box, first, second, invoice, reply };
  }

  test('a search lists every folder but Sent, newest first', async (context) => {
    const { value, approved, reply, ana, bo, cy, first, second, invoice } = await withThread(context);
    await approved('send', reply);
    expect(await value('search', { query: '' })).toEqual({
      messages: [
        {
          id: invoice,
          from: cy,
          day: 'Wednesday',
          date: '2026-03-04T10:00:00-08:00',
          subject: 'Invoice',
          folder: 'Bills',
        },
        { id: second, from: bo, day: 'Tuesday', date: '2026-03-03T10:00:00-08:00', subject: 'Re: Venue' },
        { id: first, from: `Ana Silva <${ana}>`, day: 'Monday', date: '2026-03-02T10:00:00-08:00', subject: 'Venue' },
      ],
    });
  });

  test('a search of one folder takes its name in any case, and Sent shows recipients', async (context) => {
    const { call, found, subjects, approved, reply, me, ana } = await withThread(context);
    const { value: sent } = await approved('send', reply);
    expect(await subjects('', { folder: ' inbox' })).toEqual(['Re: Venue', 'Venue']);
    expect(await found('ana', { folder: 'sent' })).toMatchObject([{ id: sent.id, from: me, to: [ana] }]);
    expect((await call('search', { query: '', folder: 'Nowhere' })).message).toBe(
      'mail_search failed: 404 Not Found: folder "Nowhere" does not exist.',
    );
  });

  test('a search ignores possessives, punctuation, case and filler, and matches the starts of words', async (context) => {
    const { arrive, value, ana, bo, cy, domain = 'example.test' } = await open(context);
    await arrive({ from: `Maya Chen <${ana}>`, date: day(1), subject: 'Q3 budget: follow-up', body: 'It is $48,250.' });
    await arrive({ from: `Sean O'Brien <${bo}>`, date: day(2), subject: 'Start', body: 'We don’t have a budget.' });
    await arrive({ from: `José Müller <${cy}>`, date: day(3), subject: 'Art fair' });
    const [budget, start, fair] = ['Q3 budget: follow-up', 'Start', 'Art fair'];
    const expected = {
      "Maya's latest email about the Q3-BUDGET?": [budget],
      'maya’s follow up': [budget],
      budg: [start, budget],
      '$48,250': [budget],
      [ana]: [budget],
      [domain]: [],
      "O'Brien's": [start],
      'O’BRIEN budget': [start],
      obrien: [start],
      "don't": [start],
      dont: [start],
      'MÜLLER jose': [fair],
      muller: [fair],
      art: [fair],
      'plain text': [],
      '"; ) ( \\ * %\r\n': [fair, start, budget],
    };
    for (const [query, subjects] of Object.entries(expected)) {
      const { messages, note } = await value('search', { query });
      expect([query, messages.map(({ subject }) => subject), note]).toEqual([query, subjects, undefined]);
    }
    expect(await value('search', { query: 'maya fair zebra' })).toMatchObject({
      messages: [{ subject: fair }, { subject: budget }],
      note: expect.stringMatching(/^No message (has|was found with) all the words\. These have some\.$/),
    });
  });

  test('a search finds a word with and without its accents, and "R&D" by its two letters', async (context) => {
    const { arrive, subjects, cy } = await open(context);
    const letters = [
      { subject: 'Named', from: `Eva Müller <${cy}>` },
      { subject: 'In a text', body: 'Ask MÜLLER for the résumé of Dvořák.' },
      { subject: 'Plain', body: 'Muller sent his resume. Dvorak too.' },
      { subject: 'Others', body: 'A seller of multiple müsli bars.' },
      { subject: 'R&D', body: 'Costs' },
      { subject: 'Apart', body: 'Research, development' },
    ];
    for (const [at, letter] of letters.entries()) await arrive({ ...letter, date: day(at + 1) });
    const expected = {
      muller: ['Plain', 'In a text', 'Named'],
      Müller: ['Plain', 'In a text', 'Named'],
      'muller resume': ['Plain', 'In a text'],
      dvorak: ['Plain', 'In a text'],
      'R&D': ['Apart', 'R&D', 'Plain', 'In a text'],
    };
    for (const [query, found] of Object.entries(expected))
      expect([query, await subjects(query)]).toEqual([query, found]);
  });

  test('a long list comes in pages', async (context) => {
    const { arrive, value, subjects } = await open(context);
    for (const number of [5, 11, 1, 2, 3, 4, 6, 7, 8, 9, 10])
      await arrive({ date: day(number), subject: `N${number}` });
    const { messages, more } = await value('search', { query: '' });
    expect(messages.map(({ subject }) => subject).join(' ')).toBe('N11 N10 N9 N8 N7 N6 N5 N4');
    expect(more).toBe('3 more not shown. They are older. Add words to narrow, or use skip.');
    expect(await subjects('hello', { skip: 8 })).toEqual(['N3', 'N2', 'N1']);
    expect(await subjects('', { skip: 20 })).toEqual([]);
    expect(await subjects('', { folder: 'Inbox' })).toHaveLength(11);
  });

  test('a message shows its text, its recipients and its thread, which a reply joins', async (context) => {
    const { value, approved, reply, me, ana, bo, cy, first, second, invoice } = await withThread(context);
    const { value: sent } = await approved('send', reply);
    expect(await value('read', { id: first })).toEqual({
      id: first,
      from: `Ana Silva <${ana}>`,
      day: 'Monday',
      date: '2026-03-02T10:00:00-08:00',
      subject: 'Venue',
      to: [bo, me],
      cc: [cy],
      body: 'Hello',
      thread: [
        { id: first, from: `Ana Silva <${ana}>`, date: '2026-03-02T10:00:00-08:00' },
        { id: second, from: bo, date: '2026-03-03T10:00:00-08:00' },
        { id: sent.id, from: me, date: expect.any(String) },
      ],
    });
    expect((await value('read', { id: second })).body).toBe('The loft?\n\nBo');
    expect(await value('read', { id: sent.id })).toMatchObject({ folder: 'Sent', to: [ana], cc: [cy], body: 'Fine.' });
    expect(await value('read', { id: invoice })).not.toHaveProperty('thread');
  });

  test('a long text is cut, and says by how much', async (context) => {
    const { arrive, value, idOf } = await open(context);
    await arrive({ date: day(1), subject: 'Long', body: 'x'.repeat(3500) });
    expect((await value('read', { id: await idOf('') })).body).toBe(`${'x'.repeat(3000)}… (500 more characters)`);
  });

  test('an id that names nothing is refused by every tool', async (context) => {
    const { call, approved, delivered, reply, ana } = await withThread(context);
    const results = [
      await call('read', { id: 'm99' }),
      await call('draft', { ...reply, inReplyTo: 'm99' }),
      await approved('send', { ...reply, inReplyTo: 'm99' }),
      await approved('move', { id: 'm99', folder: 'Archive' }),
    ];
    const message = expect.stringContaining('404 Not Found: message "m99" does not exist');
    expect(results).toMatchObject(Array(4).fill({ code: 'tool_failed', message }));
    expect(await delivered(ana)).toEqual([]);
  });

  test('a draft needs no approval, sends nothing, and is not found by a search', async (context) => {
    const { value, subjects, delivered, reply, ana } = await withThread(context);
    expect(await value('draft', { ...reply, subject: 'Unsent' })).toEqual({
      id: expect.any(String),
      status: 'draft saved',
    });
    expect([await delivered(ana), await subjects('unsent')]).toEqual([[], []]);
  });

  test('a mail needs approval, goes once, and reaches only those whom the call names', async (context) => {
    const { call, approved, delivered, subjects, reply, ana, bo, cy } = await withThread(context);
    expect((await call('send', reply)).code).toBe('approval_required');
    expect((await approved('send', reply)).value).toEqual({ id: expect.any(String), status: 'sent' });
    expect((await call('send', reply)).code).toBe('already_done');
    expect(await Promise.all([ana, bo, cy].map(delivered))).toEqual([['Re: Venue'], [], ['Re: Venue']]);
    expect(await subjects('', { folder: 'Sent' })).toEqual(['Re: Venue']);
  });

  test("a reply's preview shows its thread and every recipient", async (context) => {
    const { shown, reply, ana, bo, cy } = await withThread(context);
    const thread = [
      { from: `Ana Silva <${ana}>`, date: '2026-03-02T10:00:00-08:00', subject: 'Venue' },
      { from: bo, date: '2026-03-03T10:00:00-08:00', subject: 'Re: Venue' },
    ];
    expect(await shown('send', reply)).toEqual({
      title: 'Send "Re: Venue"',
      before: { thread },
      after: { ...reply, thread },
      notifies: [ana, cy],
    });
  });

  test("a new message in the thread outdates a reply's approval", async (context) => {
    const { arrive, granted, call, delivered, reply, ana, cy } = await withThread(context);
    await granted('send', reply);
    await arrive({ from: cy, date: day(5), subject: 'Not the loft', thread: 'v', folder: 'Bills' });
    expect((await call('send', reply)).code).toBe('approval_outdated');
    expect(await delivered(ana)).toEqual([]);
  });

  test("other mail, a move and the user's own reply leave it as it is", async (context) => {
    const { arrive, value, granted, approved, call, reply, first, second, bo } = await withThread(context);
    await value('read', { id: second });
    await granted('send', reply);
    await arrive({ from: bo, date: day(5), subject: 'Re: Venue' });
    expect((await approved('move', { id: first, folder: 'Archive' })).ok).toBe(true);
    expect((await approved('move', { id: second, folder: 'Archive' })).ok).toBe(true);
    expect((await approved('send', { ...reply, to: [bo] })).ok).toBe(true);
    expect(await call('send', reply)).toMatchObject({ ok: true });
  });

  test('a move is previewed, happens once, and the message stays readable by its old id', async (context) => {
    const { shown, approved, call, value, subjects, invoice, cy } = await withThread(context);
    const move = { id: invoice, folder: 'trash' };
    const heading = { from: cy, date: '2026-03-04T10:00:00-08:00', subject: 'Invoice' };
    expect(await shown('move', move)).toEqual({
      title: 'Move "Invoice" to Trash',
      before: { ...heading, folder: 'Bills' },
      after: { ...heading, folder: 'Trash' },
    });
    const moved = (await approved('move', move)).value;
    expect(moved).toEqual({ id: expect.any(String), status: 'moved', folder: 'Trash' });
    expect((await call('move', move)).code).toBe('already_done');
    for (const id of [invoice, moved.id])
      expect(await value('read', { id })).toMatchObject({ ...heading, folder: 'Trash' });
    expect(await subjects('', { folder: 'Bills' })).toEqual([]);
    expect((await value('folders')).folders).toEqual(
      expect.arrayContaining(['Inbox', 'Sent', 'Archive', 'Trash', 'Bills']),
    );
  });

  test('nothing is moved into Sent, out of it, or to a folder that does not exist', async (context) => {
    const { approved, reply, first } = await withThread(context);
    const { value: sent } = await approved('send', reply);
    const refusal = async (id, folder) => (await approved('move', { id, folder })).message;
    expect(await refusal(first, 'Sent')).toContain('403 Forbidden: the folder Sent is read-only');
    expect(await refusal(sent.id, 'Archive')).toContain('403 Forbidden: the folder Sent is read-only');
    expect(await refusal(first, 'Nowhere')).toContain('404 Not Found: folder "Nowhere" does not exist');
  });
});
