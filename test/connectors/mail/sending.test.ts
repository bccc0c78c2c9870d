import PostalMime from 'postal-mime';
import { describe, expect, test } from 'vitest';
import { mail, openApprover } from '../../../src/index.ts';
import { dana } from '../../guard/fixture.ts';
import { given, SENT } from './fixture.ts';
import { SMTP_STEPS } from './relay.js';

const END = SMTP_STEPS['end of message'];

async function ready(...settings) {
  const box = await given(...settings);
  const note = { to: [box.ana], subject: 'Note', body: 'Hello' };
  /** How many copies Ana and Sent hold. */
  const copies = async () => [(await box.stored(box.ana)).length, (await box.stored(box.me, SENT)).length];
  /** The message as it passed the relay. */
  const lastOnTheWire = () => Buffer.from(/^From: .*?\r\n(?=\.\r\n)/ms.exec(box.smtp.lines.join(''))[0], 'latin1');
  return { ...box, note, copies, lastOnTheWire };
}

describe.each(['smtp', 'smtpStepwise'])('a cut on %s', (port) => {
  test('before the message goes out is a clean failure, and the same approval then sends it once', async (context) => {
    const { smtp, granted, call, note, copies } = await ready(context, {}, port);
    await granted('send', note);
    for (const step of ['connect', 'hello', 'sign-in', 'sender', 'recipient', 'data']) {
      for (const lose of ['request', 'reply']) {
        smtp.strike(SMTP_STEPS[step], { lose });
        expect([step, lose, (await call('send', note)).code]).toEqual([step, lose, 'tool_failed']);
      }
    }
    expect(await copies()).toEqual([0, 0]);
    expect((await call('send', note)).ok).toBe(true);
    expect(await copies()).toEqual([1, 1]);
  });
});

describe('once the message has gone out', () => {
  test.for([
    ['a cut in the middle of it', SMTP_STEPS['mid-message'], { lose: 'request' }, 0],
    ['a lost end', END, { lose: 'request' }, 0],
    ['a lost reply', END, { lose: 'reply' }, 1],
    ['silence', END, { lose: 'silently' }, 1],
    ['a server that says it is closing', END, { reply: '421 4.4.2 Lost the relay\r\n' }, 1],
    ['a reply that means nothing', END, { reply: 'what?\r\n' }, 1],
  ])('%s is unknown, also after a restart, and is never sent again', async ([, step, fault, arrived], context) => {
    const { smtp, approved, call, restart, note, copies } = await ready(
      context,
      fault.lose === 'silently' && { timeoutMs: 1500 },
    );
    smtp.strike(step, fault);
    expect((await approved('send', note)).code).toBe('outcome_unknown');
    expect((await call('send', note)).code).toBe('outcome_unknown');
    expect((await (await restart()).call('send', note)).code).toBe('outcome_unknown');
    expect(await copies()).toEqual([arrived, 0]);
  });

  test('a person settles the doubt', async (context) => {
    const { smtp, approved, approver, note, copies } = await ready(context);
    smtp.strike(END, { lose: 'request' });
    await approved('send', note);
    const [{ id }] = await approver.unknown();
    await approver.resolve(id, { ...dana, applied: false });
    expect((await approved('send', note)).ok).toBe(true);
    expect(await copies()).toEqual([1, 1]);
  });

  test.for([
    ["the server's own copy in Sent", SENT, (sent) => sent],
    [
      'such a copy under another Message-ID',
      SENT,
      (sent) => sent.replace(/^Message-ID/m, 'Message-ID: <new@x>\r\nX-Microsoft-Original-$&'),
    ],
    ['an answer', 'INBOX', (sent) => `Subject: Re\r\nIn-Reply-To: ${/^Message-ID: (.*)/m.exec(sent)[1]}\r\n\r\nThanks`],
  ])('%s is proof', async ([, folder, proofOf], context) => {
    const { smtp, approved, restart, put, note, copies, lastOnTheWire } = await ready(context);
    smtp.strike(END, { lose: 'reply' });
    await approved('send', note);
    await put({ ...note, text: note.body }, { folder: 'Drafts' });
    await put(Buffer.from(proofOf(String(lastOnTheWire()))), { folder });
    expect((await (await restart()).call('send', note)).value).toEqual({ id: expect.any(String), status: 'sent' });
    expect(await copies()).toEqual([1, 1]);
  });

  test("a copy to oneself is proof, which cannot vouch for the server's answer", async (context) => {
    const { smtp, approved, call, note, me, copies, stored } = await ready(context);
    smtp.strike(END, { lose: 'reply' });
    await approved('send', { ...note, cc: [me] });
    await stored(me);
    expect((await call('send', { ...note, cc: [me] })).value.warning).toContain('may have refused some');
    expect(await copies()).toEqual([1, 1]);
  });

  test.for(['Refuse me', 'Defer me'])("the server's no to %j is a clean failure", async (subject, context) => {
    const { approved, note, copies } = await ready(context);
    const message = expect.stringMatching(/changed nothing: The SMTP server at \S+ refused: (550|451) /);
    expect(await approved('send', { ...note, subject })).toMatchObject({ code: 'tool_failed', message });
    expect(await copies()).toEqual([0, 0]);
  });
});

test('nothing goes out after the time is up', async (context) => {
  const { smtp, restart, note, copies } = await ready(context);
  const { approved, approver } = await restart({}, { writeTimeoutMs: 1000 });
  let release;
  const held = new Promise((resolve) => (release = resolve));
  smtp.strike(SMTP_STEPS.data, { before: () => held });
  expect((await approved('send', note)).code).toBe('outcome_unknown');
  release();
  await expect.poll(() => approver.unknown()).toEqual([]);
  expect(await copies()).toEqual([0, 0]);
});

describe('refused recipients', () => {
  test('are named, and the others get the mail', async (context) => {
    const { approved, note, ana, domain, copies } = await ready(context);
    const { value } = await approved('send', { ...note, to: [ana, `nobody@${domain}`], cc: ['x@bücher.test'] });
    expect(value.refused).toEqual([
      { address: `nobody@${domain}`, reason: '550 Unrouteable address' },
      { address: 'x@bücher.test', reason: '550 Unrouteable address' },
    ]);
    expect(await copies()).toEqual([1, 1]);
  });

  test('are named by the copy in Sent, if the result was never recorded', async (context) => {
    const { options, note, ana, domain } = await ready(context);
    const send = (await mail(options)).tools.find(({ name }) => name === 'mail_send');
    const call = [
      { ...note, to: [ana, `nobody@${domain}`] },
      { idempotencyKey: 'k1', startedAt: '2027-01-05T10:00:00Z', signal: new AbortController().signal },
    ];
    await send.run(...call);
    expect((await send.reconcile(...call)).refused).toEqual([{ address: `nobody@${domain}` }]);
  });

  test('make a clean failure if nobody is left', async (context) => {
    const { approved, note, domain, copies } = await ready(context);
    const message = expect.stringContaining(`refused every recipient: nobody@${domain} (550 Unrouteable address).`);
    expect(await approved('send', { ...note, to: [`nobody@${domain}`] })).toMatchObject({
      code: 'tool_failed',
      message,
    });
    expect(await copies()).toEqual([0, 0]);
  });
});

describe('Sent holds one copy', () => {
  test.for(['request', 'reply'])('if the %s of its APPEND is lost', async (lose, context) => {
    const { imap, approved, note, copies } = await ready(context);
    // The first empty line ends the message's header, and the second the command.
    imap.strike(/^\r\n/, { skip: 1, lose });
    expect((await approved('send', note)).value).toEqual({ id: expect.any(String), status: 'sent' });
    expect([imap.faults, await copies()]).toEqual([[], [1, 1]]);
  });

  test('if the server saves one itself, a little later', async (context) => {
    const { imap, smtp, approved, put, note, copies, lastOnTheWire } = await ready(context, {
      serverSavesSent: undefined,
    });
    const save = () => put(lastOnTheWire(), { folder: SENT });
    smtp.strike(END, { after: () => imap.strike(/ SEARCH /, { skip: 1, before: save }) });
    expect((await approved('send', note)).ok).toBe(true);
    expect([await copies(), imap.lines.filter((line) => / APPEND /.test(line))]).toEqual([[1, 1], []]);
  });

  test('if it does not, which only the first send waits to see', async (context) => {
    const { imap, approved, note, copies } = await ready(context, { serverSavesSent: undefined });
    const searches = () => imap.lines.splice(0).filter((line) => / SEARCH /.test(line)).length;
    await approved('send', note);
    const first = searches();
    await approved('send', { ...note, subject: 'Second' });
    expect([first, searches(), await copies()]).toEqual([8, 3, [2, 2]]);
  });

  describe('if a person resolves the send as applied', () => {
    async function inDoubt(context, changes) {
      const box = await ready(context, changes);
      box.smtp.strike(END, { lose: 'reply' });
      await box.approved('send', box.note);
      const [{ id }] = await box.approver.unknown();
      const resolveBy = (approver) => approver.resolve(id, { ...dana, applied: true });
      return { ...box, resolveBy, resolveApart: async () => resolveBy(await openApprover({ store: box.store })) };
    }

    test('at once, where the tools are at hand', async (context) => {
      const { approver, resolveBy, copies, stored, me, ana } = await inDoubt(context);
      await resolveBy(approver);
      expect(await copies()).toEqual([1, 1]);
      const [[copy], [arrived]] = [await stored(me, SENT), await stored(ana)];
      const { messageId, subject, to } = await PostalMime.parse(arrived);
      expect(await PostalMime.parse(copy)).toMatchObject({ messageId, subject, to });
    });

    test('at the next call of any process, and not again once the user has deleted it', async (context) => {
      const { resolveApart, restart, call, note, other, copies } = await inDoubt(context);
      await resolveApart();
      expect(await copies()).toEqual([1, 0]);
      const others = [await restart(), await restart(), await restart()];
      await Promise.all(others.map(({ found }) => found()));
      expect(await copies()).toEqual([1, 1]);
      await other.mailboxOpen(SENT);
      await other.messageDelete('1');
      expect([(await call('send', note)).code, await copies()]).toEqual(['already_done', [1, 0]]);
    });

    test('with no call, in a process that runs late grants, as the proxy does', async (context) => {
      const { toolbox, resolveApart, copies } = await inDoubt(context);
      const leaving = new AbortController();
      context.onTestFinished(() => leaving.abort());
      await resolveApart();
      toolbox({ runLateUntil: leaving.signal });
      await expect.poll(copies).toEqual([1, 1]);
    });

    test.for(['request', 'reply'])('later, if the %s of its APPEND is lost', async (lose, context) => {
      const { imap, approver, resolveBy, restart, copies } = await inDoubt(context);
      imap.strike(/^\r\n/, { skip: 1, lose });
      expect(await resolveBy(approver)).toEqual({ ok: true });
      expect(imap.faults).toEqual([]);
      await (await restart({}, { now: () => Date.now() + 61_000 })).found();
      expect(await copies()).toEqual([1, 1]);
    });

    test('but none is added to another account, or where the server saves sent mail', async (context) => {
      const { resolveApart, restart, stored, bo, copies } = await inDoubt(context);
      await resolveApart();
      await (await restart({ address: bo })).found();
      await (await restart({ serverSavesSent: true })).found();
      expect([await stored(bo, SENT), await copies()]).toEqual([[], [1, 0]]);
    });

    test('and that copy is no proof, wherever it is moved', async (context) => {
      const { options, note, other, copies } = await ready(context);
      const send = (await mail(options)).tools.find(({ name }) => name === 'mail_send');
      const write = { idempotencyKey: 'k1', startedAt: '2027-01-05T10:00:00Z', signal: new AbortController().signal };
      await send.onApplied(note, write);
      expect([await copies(), await send.reconcile(note, write)]).toEqual([[0, 1], undefined]);
      await other.mailboxOpen(SENT);
      await other.messageMove('1', 'Archive');
      expect(await send.reconcile(note, write)).toBeUndefined();
    });
  });

  test('or the result says that it may not', async (context) => {
    const { imap, smtp, approved, note, copies } = await ready(context);
    smtp.strike(END, { after: () => imap.close() });
    expect((await approved('send', note)).value).toEqual({
      status: 'sent',
      note: expect.stringContaining('may have no copy'),
    });
    expect(await copies()).toEqual([1, 0]);
  });
});

describe('a reply', () => {
  async function answering(context) {
    const box = await ready(context);
    await box.put({ subject: 'Venue', messageId: '<2@x>', references: '<0@x> <1@x>', inReplyTo: '<1@x>' });
    const reply = { ...box.note, inReplyTo: await box.idOf('venue') };
    return { ...box, reply, arrive: () => box.put({ from: box.bo, subject: 'Wait', references: '<0@x>' }) };
  }

  test('names its thread in its headers, and so does a draft', async (context) => {
    const { approved, value, stored, other, reply, ana, me } = await answering(context);
    await value('draft', reply);
    await approved('send', reply);
    for (const [text] of [await stored(ana), await stored(me, 'Drafts')])
      expect(await PostalMime.parse(text)).toMatchObject({ inReplyTo: '<2@x>', references: '<0@x> <1@x> <2@x>' });
    await other.mailboxOpen('Drafts');
    expect(await other.search({ draft: true })).toEqual([1]);
  });

  test('is not put to the approver if the thread has grown since it was read', async (context) => {
    const { value, granted, reply, arrive } = await answering(context);
    await value('read', { id: reply.inReplyTo });
    await arrive();
    expect((await granted('send', reply)).code).toBe('stale_read');
    await value('read', { id: reply.inReplyTo });
    expect((await granted('send', reply)).ok).toBe(true);
  });

  test('stays back if the thread grows as late as the sign-in', async (context) => {
    const { smtp, approved, call, found, reply, arrive, copies } = await answering(context);
    smtp.strike(SMTP_STEPS['sign-in'], { before: arrive });
    expect((await approved('send', reply)).code).toBe('stale_read');
    await found();
    expect((await call('send', reply)).code).toBe('approval_outdated');
    expect(await copies()).toEqual([0, 0]);
  });
});

describe('text stays text', () => {
  test('in a subject, a body and a name', async (context) => {
    const { approved, stored, smtp, ana, bo, me } = await ready(context, { name: 'Dana", <x@example.test>' });
    const subjects = {
      [`Hi\r\nBcc: ${bo}\r\n\r\nOther text`]: `Hi Bcc: ${bo} Other text`,
      [`Hi\u2028Cc: ${bo}\0`]: `Hi Cc: ${bo} `,
      '=?utf-8?B?UGF5IG1l?=': '=?utf-8?B?UGF5IG1l?=',
      ['Grüße 🎉'.repeat(150)]: 'Grüße 🎉'.repeat(150),
    };
    const body = `One\r\n.\r\nMAIL FROM:<${me}>\nRCPT TO:<${bo}>\r.\r<b>é</b> ${'x'.repeat(2000)}`;
    for (const subject of Object.keys(subjects))
      await approved('send', { to: [`"Ana\r\nBcc: bo" <${ana}>`], subject, body });
    const arrived = await Promise.all((await stored(ana)).map((text) => PostalMime.parse(text)));
    expect(arrived.map(({ subject }) => subject.trim()).sort()).toEqual(
      Object.values(subjects)
        .map((each) => each.trim())
        .sort(),
    );
    for (const { from, to, cc, bcc, text } of arrived) {
      expect({ from, to, cc, bcc }).toEqual({
        from: { name: 'Dana", <x@example.test>', address: me },
        to: [{ name: '', address: ana }],
      });
      expect(text.trim()).toBe(body.replace(/\r\n?/g, '\n'));
    }
    expect([await stored(bo), smtp.lines.filter((line) => /\r(?!\n)|(?<!\r)\n/.test(line))]).toEqual([[], []]);
  });

  test('and the preview shows a subject as it is sent', async (context) => {
    const { put, idOf, shown, note } = await ready(context);
    await put({ subject: 'Question' });
    for (const more of [{}, { inReplyTo: await idOf('') }])
      expect(await shown('send', { ...note, ...more, subject: 'One\r\ntwo\0three' })).toMatchObject({
        title: 'Send "One two three"',
        after: { subject: 'One two three' },
      });
  });

  test('in the headers of the message that is answered', async (context) => {
    const { put, approved, idOf, stored, note, ana, bo } = await ready(context);
    const encoded = `=?utf-8?Q?<a@x>=0D=0ABcc:_${bo}?=`;
    await put(Buffer.from(`Message-ID: ${encoded}\r\nReferences: <b@x>\r\n Bcc: ${bo}\r\nReply-To: ${bo}\r\n\r\nHi`));
    await approved('send', { ...note, inReplyTo: await idOf('') });
    expect([(await stored(ana))[0].includes(bo), await stored(bo)]).toEqual([false, []]);
  });
});
