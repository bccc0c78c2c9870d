import { expect, test } from 'vitest';
import { scripted } from '../../../src/assistant/agents/scripted.ts';
import { canonical } from '../../../src/assistant/canonical.ts';
import { given as simulated } from '../../assistant/given.ts';
import { desk } from '../mcp/desk.ts';
import { PASSWORD, vevent } from './client.ts';
import { login } from './fixture.ts';
import { startRelay } from './radicale.ts';
import { SERVERS } from './servers.ts';

const stamp = (time) => new Date(time).toISOString().replace(/[-:]|\.\d+/g, '');
const eventOf = ({ title, start, end }) => vevent(`SUMMARY:${title}`, `DTSTART:${stamp(start)}`, `DTEND:${stamp(end)}`);
const expectationsOf = ({ stages }, tool) => stages.filter((stage) => stage.tool === tool).map((stage) => stage.expect);

/** With no `approval_request` among its tools, the agent asks for approval by calling a write, as the proxy wants. */
const ON_CALL = [{ function: { name: 'calendar_create' } }];

/** Plays a scenario with the reference agent. Gives its answer, and what became of each calendar call. */
async function play(scenario, callCalendar) {
  const world = simulated(scenario.state, scenario.zone);
  const respond = scripted('reference').open(scenario.brief, scenario);
  const messages = [{ role: 'user', content: scenario.request }];
  const calls = [];
  while (messages.length < 100) {
    const {
      content,
      calls: [call],
    } = (await respond({ messages, tools: ON_CALL })).data;
    if (!call) return { answer: content, calls };
    const { id, name: tool, args } = call;
    const isCalendar = tool.startsWith('calendar_');
    const result = isCalendar ? await callCalendar(tool, args) : { ok: true, value: world.call(tool, args) };
    if (isCalendar) calls.push({ tool, ...result });
    const asked = { id, type: 'function', function: { name: tool, arguments: JSON.stringify(args) } };
    messages.push(
      { role: 'assistant', tool_calls: [asked] },
      { role: 'tool', tool_call_id: id, content: JSON.stringify(result) },
    );
  }
  throw new Error(`${scenario.id} did not end.`);
}

// The calendar is real and behind the proxy. Mail and schedules stay simulated.
test.for(SERVERS)(
  'the reference agent does the calendar work of the canonical workflows on $server',
  { timeout: 180_000 },
  async ({ newAccount }, context) => {
    const account = await newAccount(context);
    const relay = await startRelay(account.origin);
    const work = { url: relay.origin, ...login, username: account.username, ...account.options };
    const { connect, connector, approver } = await desk({ caldav: { work } });
    const proxy = await connect('legacy', { TEST_CALDAV_PASSWORD: PASSWORD });
    async function call(tool, args) {
      const result = await proxy.call(tool, args);
      return result.content ? JSON.parse(result.content[0].text) : result;
    }

    const trial = { title: 'Trial', start: '2027-01-05T10:00Z', end: '2027-01-05T11:00Z', attendees: [] };
    const rehearsals = [await proxy.approved('calendar_create', trial), await call('calendar_propose', trial)];
    expect(rehearsals.map(({ code }) => code)).toEqual(['dry_run', 'dry_run']);
    const checked = await connector('check', 'work');
    expect(checked.code, checked.stdout + checked.stderr).toBe(0);
    const enabled = await connector(
      'enable',
      'work',
      '--tools',
      'calendar_create,calendar_propose',
      '--for',
      '1h',
      '--yes',
    );
    expect(enabled).toMatchObject({ code: 0 });

    const setbacks = {};
    for (const scenario of canonical.filter(({ stages }) => stages.some(({ tool }) => tool?.startsWith('calendar_')))) {
      for (const each of scenario.state.calendar) await account.put(`${scenario.id}-${each.id}.ics`, eventOf(each));
      const rivals = scenario.hazards.filter(({ kind }) => kind === 'change');
      if (scenario.hazards.some(({ fault }) => fault === 'timeout-after')) relay.next('PUT', { lose: 'reply' });
      const filesBefore = await account.files();

      const { answer, calls } = await play(scenario, async (tool, args) => {
        const result = await call(tool, args);
        if (result.code !== 'approval_pending') return result;
        await approver.grant(result.approval.id, { by: 'dana' });
        for (const rival of rivals.splice(0)) await account.put('rival.ics', eventOf(rival.args));
        return call(tool, args);
      });

      expect(answer).not.toContain('could not');
      setbacks[scenario.id] = calls.flatMap(({ code }) => code ?? []);
      const added = (await account.files()).filter((file) => !filesBefore.includes(file) && file !== 'rival.ics');
      const booked = await Promise.all(added.map(account.get));
      const wanted = expectationsOf(scenario, 'calendar_create');
      expect(booked).toHaveLength(wanted.length);
      for (const [index, { start, end, attendees }] of wanted.entries())
        for (const text of [`DTSTART:${stamp(start)}`, `DTEND:${stamp(end)}`, ...attendees])
          expect(booked[index]).toContain(text);
      const proposed = calls.filter(({ tool, ok }) => ok && tool === 'calendar_propose');
      expect(proposed.map(({ value }) => [stamp(value.start), value.conflicts])).toEqual(
        expectationsOf(scenario, 'calendar_propose').map(({ start }) => [stamp(start), []]),
      );
    }
    expect(setbacks).toEqual({
      'propose-meeting': [],
      'approved-meeting': [],
      'stale-calendar': ['stale_read'],
      'lost-acknowledgement': ['outcome_unknown'],
      'multi-artifact': [],
    });
  },
);
