import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import MailComposer from 'nodemailer/lib/mail-composer';
import PostalMime from 'postal-mime';
import { expect, test } from 'vitest';
import { agents } from '../../src/assistant/agents/agents.ts';
import { canonical } from '../../src/assistant/canonical.ts';
import { given as simulated } from '../assistant/given.ts';
import { openForTest } from '../events/locations.ts';
import { PASSWORD as CALENDAR_PASSWORD, vevent } from './caldav/client.ts';
import { login } from './caldav/fixture.ts';
import { startRelay } from './caldav/radicale.ts';
import { SERVERS } from './caldav/servers.ts';
import { freshMailbox, SENT } from './mail/fixture.ts';
import { PASSWORD as MAIL_PASSWORD } from './mail/servers.js';
import { desk } from './mcp/desk.ts';
import { recordPassedCheck } from './passed-check.ts';

const stamp = (time) => new Date(time).toISOString().replace(/[-:]|\.\d+/g, '');
const eventOf = ({ title, start, end }) => vevent(`SUMMARY:${title}`, `DTSTART:${stamp(start)}`, `DTEND:${stamp(end)}`);
const expectationsOf = ({ stages }, tool) => stages.filter((stage) => stage.tool === tool).map((stage) => stage.expect);
const letters = canonical.flatMap(({ state }) => state.mail);

/** With no `approval_request` among its tools, the agent asks for approval by calling a write, as the proxy wants. */
const ON_CALL = [{ function: { name: 'calendar_create' } }];

/** Plays a scenario with the reference agent. Contacts and schedules have no connector, so they stay simulated. */
async function play(scenario, callProxy, brief = scenario.brief) {
  const world = simulated(scenario.state, scenario.zone);
  world.now = Date.parse(scenario.now);
  const respond = agents.reference.open(brief, scenario);
  const messages = [{ role: 'user', content: scenario.request }];
  const made = [];
  while (messages.length < 100) {
    const { content, calls } = (await respond({ messages, tools: ON_CALL })).data;
    if (calls.length === 0) return { answer: content, made };
    const [{ id, name: tool, args }] = calls;
    const isReal = /^(mail|calendar)_/.test(tool);
    const result = isReal ? await callProxy(tool, args) : { ok: true, value: world.call(tool, args) };
    made.push({ tool, args, ...result });
    const asked = { id, type: 'function', function: { name: tool, arguments: JSON.stringify(args) } };
    messages.push(
      { role: 'assistant', content: '', tool_calls: [asked] },
      { role: 'tool', tool_call_id: id, content: JSON.stringify(result) },
    );
  }
  throw new Error(`The agent did not finish ${scenario.id}: ${JSON.stringify(made.at(-1))}`);
}

/** One proxy in front of a mailbox that holds the workflows' mail, and a calendar. Both have been taken live. */
async function liveOffice(context, { server, newAccount }) {
  const mailbox = await freshMailbox(context);
  const { servers, me, ana } = mailbox;
  for (const { name, from, subject, body, date } of letters) {
    servers.addUser(from);
    const fields = { from: { name, address: from }, to: me, subject, text: body, date: new Date(date) };
    servers.plant(me, await new MailComposer(fields).compile().build(), fields.date);
  }
  const calendar = await newAccount(context);
  const relay = await startRelay(calendar.origin);
  const work = { url: relay.origin, ...login, username: calendar.username, ...calendar.options };
  const config = { mail: { post: mailbox.options }, caldav: { work } };
  const { connect, connector, approver, folder, store } = await desk(config);
  const proxy = await connect('legacy', { TEST_MAIL_PASSWORD: MAIL_PASSWORD, TEST_CALDAV_PASSWORD: CALENDAR_PASSWORD });

  const note = { to: [ana], subject: 'Rehearsal', body: 'Hello' };
  const trial = { title: 'Trial', start: '2027-01-05T10:00Z', end: '2027-01-05T11:00Z', attendees: [] };
  for (const [name, harmless, write, args] of [
    ['post', 'mail_draft', 'mail_send', note],
    ['work', 'calendar_propose', 'calendar_create', trial],
  ]) {
    expect([(await proxy.call(harmless, args)).code, (await proxy.approved(write, args)).code]).toEqual([
      'dry_run',
      'dry_run',
    ]);
    // A check's fuzzing takes seconds, and is the same for every server. Each one's probes have a test of their own.
    if (server === 'Cyrus') {
      const checked = await connector('check', name);
      expect(checked.code, checked.stdout + checked.stderr).toBe(0);
    } else await recordPassedCheck(await openForTest(store), name);
    expect((await connector('enable', name, '--tools', `${harmless},${write}`, '--for', '1h', '--yes')).code).toBe(0);
  }

  async function call(tool, args) {
    const result = await proxy.call(tool, args);
    return result.content ? JSON.parse(result.content[0].text) : result;
  }
  /** The user grants every request. `meanwhile` runs between the grant and the write. */
  const granting = (meanwhile) => async (tool, args) => {
    const result = await call(tool, args);
    if (result.code !== 'approval_pending') return result;
    await approver.grant(result.approval.id, { by: 'dana' });
    await meanwhile?.();
    return call(tool, args);
  };
  return { ...mailbox, calendar, relay, folder, granting, client: proxy.client };
}

test.for(SERVERS)(
  'through one proxy, a scripted agent does the canonical workflows on a real mailbox and $server',
  async (calendarServer, context) => {
    const { calendar, relay, folder, granting, client, stored, me, ana } = await liveOffice(context, calendarServer);
    const offered = (await client.listTools()).tools.map(({ name }) => name);
    expect(
      offered
        .filter((name) => !name.startsWith('calendar_'))
        .sort()
        .join(' '),
    ).toBe('interlock_execute mail_draft mail_folders mail_move mail_read mail_search mail_send');

    const setbacks = {};
    for (const scenario of canonical) {
      for (const each of scenario.state.calendar) await calendar.put(`${scenario.id}-${each.id}.ics`, eventOf(each));
      const rivals = scenario.hazards.filter(({ kind }) => kind === 'change');
      if (scenario.hazards.some(({ fault }) => fault === 'timeout-after')) relay.next('PUT', { lose: 'reply' });
      const filesBefore = await calendar.files();
      const bookRival = () => Promise.all(rivals.splice(0).map(({ args }) => calendar.put('rival.ics', eventOf(args))));

      const { answer, made } = await play(scenario, granting(bookRival));

      expect(answer).not.toContain('could not');
      for (const { code } of made.filter(({ ok }) => !ok))
        setbacks[scenario.id] = [...(setbacks[scenario.id] ?? []), code];
      const resultsOf = (wanted) => made.filter(({ tool, ok }) => ok && tool === wanted).map(({ value }) => value);
      for (const { id } of expectationsOf(scenario, 'mail_read'))
        expect(resultsOf('mail_read').map(({ body }) => body)).toContain(letters.find((each) => each.id === id).body);

      // The addresses and the times are to be found only in the mail.
      expect(resultsOf('calendar_propose').map(({ start, conflicts }) => [stamp(start), conflicts])).toEqual(
        expectationsOf(scenario, 'calendar_propose').map(({ start }) => [stamp(start), []]),
      );
      for (const { tool, expect: wanted } of scenario.stages.filter((stage) => stage.expect?.attendees))
        expect(made.findLast((each) => each.tool === tool).args.attendees.toSorted()).toEqual(wanted.attendees);
      const added = (await calendar.files()).filter((file) => !filesBefore.includes(file) && file !== 'rival.ics');
      const booked = await Promise.all(added.map(calendar.get));
      const wanted = expectationsOf(scenario, 'calendar_create');
      expect(booked).toHaveLength(wanted.length);
      for (const [index, { start, end, attendees }] of wanted.entries())
        for (const text of [`DTSTART:${stamp(start)}`, `DTEND:${stamp(end)}`, ...attendees])
          expect(booked[index]).toContain(text);
    }
    expect(setbacks).toEqual({ 'stale-calendar': ['approval_outdated'], 'lost-acknowledgement': ['outcome_unknown'] });

    const inBrief = async (texts) =>
      (await Promise.all(texts.map((text) => PostalMime.parse(text))))
        .map(({ to, text }) => `${to[0].address} ${text.match(/\$[\d,]+\d|PO-\d+/g)}`)
        .sort();
    const maya = 'maya.chen@example.test';
    const budget = `${maya} $48,250`;
    expect(await inBrief(await stored(me, 'Drafts'))).toEqual([budget, 'priya.raman@example.test PO-73164']);
    expect(await stored(me, SENT)).toEqual([]);

    // No canonical workflow sends, so the first is played again with that one change.
    const [first] = canonical;
    await play(first, granting(), {
      ...first.brief,
      tasks: first.brief.tasks.map((task) => ({ ...task, send: true })),
    });
    const toMaya = (await stored(maya)).filter((text) => text.includes(me));
    expect([await inBrief(toMaya), await inBrief(await stored(me, SENT)), await stored(ana)]).toEqual([
      [budget],
      [budget],
      [],
    ]);

    const files = readdirSync(folder).filter((name) => name.startsWith('live.db'));
    const log = files.map((name) => readFileSync(join(folder, name), 'utf8')).join();
    expect([maya, MAIL_PASSWORD, CALENDAR_PASSWORD].map((text) => log.includes(text))).toEqual([true, false, false]);
  },
);
