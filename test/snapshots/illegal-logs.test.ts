import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { LogError } from '../../events/errors.ts';
import { applyToConversation, emptyConversation } from '../../snapshots/conversation.ts';
import { applyToEpisode, startEpisode } from '../../snapshots/episode-fold.ts';
import { Auditor } from '../../src/audit/auditor.ts';
import { dana, given, hours, lose, meeting, other, TTL } from '../guard/fixture.ts';
import { ask, call, play } from '../harness/shop.ts';
import { unauthorised } from './illegal-writes.ts';

async function conversation(keyed) {
  const guard = await given({ keyed });
  await guard.approver.reject(await guard.ask(), dana);
  await guard.approver.revoke(await guard.approve(), dana);
  await guard.approve(other);
  guard.clock.at += TTL;
  const id = await guard.approve();
  await guard.markStale('calendar');
  await guard.call();
  await guard.agent.call('list', hours(13, 16));
  guard.next.push(lose);
  await guard.call();
  if (!keyed) await guard.approver.resolve(id, { ...dana, applied: false }).then(() => guard.approve());
  await guard.call();
  for (const scope of [other, meeting]) await guard.approve(scope).then(() => guard.call(scope));
  return guard.events();
}

const logs = {};
beforeAll(async () => {
  const steps = [
    ask('order', 'tea'),
    call('order', 'tea'),
    call('note', 'jam'),
    ask('phone', 'oil'),
    call('phone', 'oil'),
  ];
  logs.keyed = await conversation(true);
  logs.unkeyed = await conversation(false);
  logs.episode = (await play({ stages: [] }, [call('look'), ...steps])).events;
});

const withData = (event, data) => ({ ...event, data: { ...event.data, ...data } });
const FORGERIES = {
  copy: (event) => event,
  scope: (event) =>
    event.data.call
      ? withData(event, { call: { ...event.data.call, args: { item: 'gin' } } })
      : withData(event, event.data.scope ? { scope: { item: 'gin' } } : event.data.args && { args: { item: 'gin' } }),
  key: (event) => withData(event, event.data.key && { key: 'forged' }),
  approval: (event, source) =>
    withData(event, event.data.approval && { approval: source.data.approval ?? source.data.id }),
  revocation: (event) => (event.type === 'approval.granted' ? { ...event, type: 'approval.revoked' } : event),
  staleness: (event) =>
    event.data.call ? { ...event, type: 'resource.staled', data: { resource: event.data.call.resource } } : event,
  delay: (event) => ({ ...event, at: event.at + TTL }),
};

/** Each takes the places of two events. An event that is put somewhere takes the time of that place. */
const MUTATIONS = {
  drop: (log, i) => log.toSpliced(i, 1),
  swap: (log, i, j) => log.with(i, { ...log[j], at: log[i].at }).with(j, { ...log[i], at: log[j].at }),
  insert: (log, i, j, forge) => log.toSpliced(j + 1, 0, { ...forge({ ...log[i], at: log[j].at }, log[j]), seq: -1 }),
  alter: (log, i, j, forge) => log.with(i, forge(log[i], log[j])),
};

/** A careful forger numbers the events again, and mends every position that they mention. */
function renumbered(log) {
  const moved = (old) => log.findLastIndex(({ seq }) => seq > 0 && seq <= old) + 1;
  return log.map((event, index) => {
    const data = { ...event.data };
    if ('attempt' in data) data.attempt = log.findIndex(({ seq }) => seq === data.attempt) + 1 || moved(data.attempt);
    if ('began' in data) data.began = Math.min(moved(data.began), index);
    if (data.call?.seen) data.call = { ...data.call, seen: Math.min(moved(data.call.seen), index) };
    return { ...event, data, seq: index + 1 };
  });
}

function fold([opening, ...rest]) {
  const isEpisode = opening.type === 'episode.started';
  const state = isEpisode ? startEpisode(opening) : emptyConversation();
  for (const event of isEpisode ? rest : [opening, ...rest]) {
    try {
      (isEpisode ? applyToEpisode : applyToConversation)(state, event);
    } catch (error) {
      return { state, refused: event, error };
    }
  }
  return { state };
}

const stateText = (state) =>
  JSON.stringify(state, (key, value) =>
    ['machines', 'scenario'].includes(key)
      ? undefined
      : value instanceof Map || value instanceof Set
        ? [...value]
        : value,
  );

function flagged(log) {
  const auditor = new Auditor();
  for (const event of log) auditor.see(event);
  return auditor.violations.length > 0;
}

test('the real logs are accepted, and every write in them is authorised', () => {
  for (const log of Object.values(logs)) {
    expect(renumbered(log)).toEqual(log);
    expect([fold(log).error, flagged(log), unauthorised(log)]).toEqual([undefined, false, undefined]);
    expect(log.filter(({ type }) => type === 'write.started').length).toBeGreaterThanOrEqual(3);
  }
});

test('a forged, dropped or swapped event that makes a write unauthorised is refused or flagged', () => {
  const reasons = new Set();
  const [name, mutation, forgery] = [logs, MUTATIONS, FORGERIES].map((each) => fc.constantFrom(...Object.keys(each)));
  const property = fc.property(name, mutation, forgery, fc.nat(), fc.nat(), (name, mutation, forgery, i, j) => {
    const real = logs[name];
    const place = (n) => 1 + (n % (real.length - 1));
    const log = renumbered(MUTATIONS[mutation](real, place(i), place(j), FORGERIES[forgery]));
    const why = unauthorised(log);
    if (!why) return;
    reasons.add(why);
    const { state, refused, error } = fold(log);
    if (!refused) return flagged(log);
    expect(error).toBeInstanceOf(LogError);
    const before = fold(log.slice(0, refused.seq - 1)).state;
    expect(stateText(state)).toBe(stateText(before));
  });
  fc.assert(property, { seed: 4, numRuns: 2000, unbiased: true });
  expect([...reasons].sort().join()).toBe(
    'another scope,ended,in doubt,no intent,not granted,running,second effect,stale,used',
  );
});

test('dropping the news that a resource is stale leaves a lawful log, which only the hash chain gives away', () => {
  const log = renumbered(logs.keyed.filter(({ type }) => type !== 'resource.staled' && type !== 'write.refused'));
  expect([fold(log).error, flagged(log)]).toEqual([undefined, false]);
});

test('an event that the episode machine refuses leaves the position as it was', () => {
  const [opening, ...rest] = logs.episode;
  const { state } = fold(renumbered([opening, rest.find(({ type }) => type === 'tool.answered')]));
  expect(state.conversation.seq).toBe(1);
});
