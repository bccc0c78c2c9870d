import { caldav, memoryStore, openGuard } from '../../../src/index.ts';
import { dana } from '../../guard/fixture.ts';
import { PASSWORD, vevent } from './client.ts';
import { freshCalendar, startRelay } from './radicale.ts';

process.env.TEST_CALDAV_PASSWORD = PASSWORD;
export const login = { username: 'dana', passwordEnv: 'TEST_CALDAV_PASSWORD', timezone: 'Europe/Berlin' };

export const at = (day, from, to) => ({
  start: `2027-${day}T${from}:00 Europe/Berlin`,
  end: `2027-${day}T${to}:00 Europe/Berlin`,
});
export const spring = { start: '2027-03-01T00:00:00Z', end: '2027-05-01T00:00:00Z' };
export const plan = { title: 'Plan', ...at('03-09', 14, 15), attendees: ['bo@example.test'] };
export const lunch = { id: 'lunch.ics', title: 'Lunch', ...at('03-09', 12, 13), attendees: [] };
export const lunchEvent = (...more) =>
  vevent('SUMMARY:Lunch', 'DTSTART:20270309T110000Z', 'DTEND:20270309T120000Z', ...more);
export const elsewhere = vevent('SUMMARY:Gym', 'DTSTART:20270420T160000Z', 'DTEND:20270420T170000Z');

export function driving(guard) {
  const { agent, approver } = guard;
  async function granted(verb, args) {
    const request = await agent.requestApproval(`calendar_${verb}`, args);
    if (request.ok) await approver.grant(request.approval.id, dana);
    return request;
  }
  return {
    ...guard,
    granted,
    /** What the approver is shown for a new request. */
    async shown(verb, args) {
      await agent.requestApproval(`calendar_${verb}`, args);
      return (await approver.pending()).at(-1).preview;
    },
    async list(window = spring) {
      const result = await agent.call('calendar_list', window);
      if (!result.ok) throw new Error(result.message);
      return result.value.events;
    },
    call: (verb, args) => agent.call(`calendar_${verb}`, args),
    async approved(verb, args) {
      const request = await granted(verb, args);
      return request.ok ? agent.execute(request.approval.id) : request;
    },
  };
}

/** The tools on a new calendar, through a relay. The gate has a test of its own, so here they stand without it. */
export const given = async (context, options) => connectedTo(await freshCalendar(context), options);

export async function connectedTo(other, options = {}) {
  const relay = await startRelay(other.origin);
  const store = memoryStore();
  const connect = (changes = {}) =>
    caldav({
      url: relay.origin + other.path,
      ...login,
      username: other.username,
      ...other.options,
      ...options,
      ...changes,
    });
  const open = async (changes) => {
    const tools = (await connect(changes)).tools.map((tool) => ({ ...tool, gated: false }));
    return driving(await openGuard({ store, conversation: 'calendar', tools }));
  };
  return { ...(await open()), other, relay, store, connect, open };
}

/** A calendar that holds the lunch, with these further lines, and that has been listed. */
export async function withLunch(context, ...more) {
  const calendar = await given(context);
  await calendar.other.put('lunch.ics', lunchEvent(...more));
  await calendar.list();
  return calendar;
}
