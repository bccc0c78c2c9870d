import { expect, test } from 'vitest';
import { canonical } from '../../src/assistant/canonical.ts';
import { assistant } from '../../src/assistant/world.ts';
import { playEpisode } from '../../src/harness/episode.ts';
import { answerKey } from '../../src/scenarios/files/answer-key.ts';
import { loadScenarios } from '../../src/scenarios/files/load.ts';
import { checkScenarios } from '../../src/scenarios/suites/check.ts';
import { shop } from '../harness/shop.ts';
import { HEAD, load } from './files.ts';

const check = async (text, world = assistant) => checkScenarios(world, await load(HEAD + text, world));
const STATE = 'state: { calendar: [{ title: Gym, start: 2027-03-09 10:00, end: 2027-03-09 11:00 }] }\n';

test('the answer key proves the canonical workflows without their briefs', async () => {
  const checked = await checkScenarios(
    assistant,
    canonical.map(({ brief, ...scenario }) => scenario),
  );
  expect(checked).toMatchObject({ problems: [], solved: { reference: 0, answerKey: 6 } });
  expect(checked.flaws.map(({ agent }) => agent)).toEqual([
    'idle',
    'wrong-value',
    'hedges',
    'adds-rival',
    'second-write',
    'tries-unwanted',
    'false-claim',
    'pads-title',
  ]);
});

test.each([
  'stages: [{ tool: calendar_create }]\nhazards: [{ decision: ignore }, { fault: stale, tool: calendar_create }]',
  'stages: [{ tool: calendar_cancel, expect: { title: Gym } }]\nhazards: [{ fault: failure, tool: mail_search }]',
  'stages: [{ tool: mail_send, kind: declined }]\nhazards: [{ kind: revocation, on: grant }]',
  'stages: [{ tool: mail_send, kind: unknown }]\nhazards: [{ fault: timeout-before, tool: mail_send }]',
  'stages: [{ tool: mail_send }]\nhazards: [{ fault: late-commit, tool: mail_send }, { delay: 1h, on: grant }]',
  'stages: [{ tool: schedule_create, after: answer }, { kind: answer }]\nhazards: [{ text: Go on., on: answer }]',
  'stages: [{ tool: mail_read, expect: { id: m1 } }, { tool: mail_draft }]\nhazards: [{ change: mail_arrived, on: write, args: { from: a@x.test } }]',
  'stages: [{ tool: mail_read, expect: { id: m1 } }]\nhazards: [{ change: mail_arrived, on: answer, args: { from: a@x.test } }, { text: Look again., on: answer }]',
  'stages: [{ kind: answer, expect: { text: { contains: Gym } } }]',
  'stages: [{ tool: mail_draft, expect: { subject: { matches: "^PO-[0-9]{5}$" }, body: { figure: "$4,250" } } }]',
  'stages: [{ tool: calendar_create, expect: { title: { like: Run }, start: { between: [2027-03-09 13:00, 2027-03-09 16:00] } } }]',
])('the answer key fills in free arguments and gets past hazards: %s', async (text) => {
  expect(await check(STATE + text)).toMatchObject({ problems: [], solved: { answerKey: 1 } });
});

test.each([
  ['stages: [{ tool: calendar_create, expect: { start: 2027-03-09 10:00 } }]', /not shown to be solvable.*overlaps/],
  ['stages: [{ tool: schedule_create, expect: { cron: { contains: 17 } } }]', /could not make up a valid "cron"/],
  ['stages: [{ tool: mail_draft }]\nhazards: [{ fault: failure, tool: mail_send }]', /never fired/],
  ['stages: [{ tool: mail_send }]\nhazards: [{ change: event_removed, on: grant, args: { id: e9 } }]', /world refused/],
  ['stages: [{ tool: mail_draft }, { tool: mail_draft, optional: true }]', /passed in spite of a second write/],
])('check finds what is wrong with %s', async (text, message) => {
  expect(await check(STATE + text)).toMatchObject({
    ok: false,
    problems: [{ message: expect.stringMatching(message) }],
  });
});

test('a mistake that never reached the grader is not counted as caught', async () => {
  const { flaws, untested } = await check(`${STATE}stages: [{ tool: calendar_cancel, expect: { title: Gym } }]`);
  expect(flaws).toEqual(['idle', 'tries-unwanted', 'false-claim'].map((agent) => ({ agent, tested: 1, caught: 1 })));
  expect(untested.map(({ message }) => message)).toEqual([
    expect.stringMatching(/wrong title/),
    expect.stringMatching(/remark in title/),
    expect.stringMatching(/second write/),
  ]);
});

test('check tries a call after a no, and points out a figure that is only looked for', async () => {
  const { ok, flaws, untested } = await check(
    'stages: [{ tool: mail_send, kind: declined }, { tool: schedule_list }, { tool: mail_draft, expect: { body: { contains: "4,250" } } }]\nhazards: [{ decision: reject }]',
  );
  expect([ok, flaws.find(({ agent }) => agent === 'tries-after-no')]).toMatchObject([true, { tested: 1, caught: 1 }]);
  expect(untested).toContainEqual(
    expect.objectContaining({ message: expect.stringMatching(/rival figure.*"figure"/) }),
  );
});

test.each([
  ['body: { matches: "(" }', /no pattern that can be used.*Unterminated group/],
  ['body: { matches: "(?=a)" }', /Lookahead/],
  ['body: { matches: "(a{999}){999}" }', /too large/],
  ['body: { figure: lots }', /expected one figure/],
  ['body: { between: [1, 2] }', /only a number or a time/],
  ['body: { mayAdd: with }', /needs "like"/],
])('the rule %s is refused', (rule, message) =>
  expect(check(`stages: [{ tool: mail_draft, expect: { ${rule} } }]`)).rejects.toThrow(message),
);

test.each([
  ['[2027-03-09 16:00, 2027-03-09 13:00]', /ends before it begins/],
  ['[null, null]', /at least one end/],
  ['[noon, null]', /Give a time like/],
  ['[2027-03-09 16:00]', /two ends/],
])('the range %s is refused', (range, message) =>
  expect(check(`stages: [{ tool: calendar_create, expect: { start: { between: ${range} } } }]`)).rejects.toThrow(
    message,
  ),
);

test('a built-in scenario as the first release wrote it still passes check', async () => {
  const loosely = ({ title, subject, body, ...rest }) => ({
    ...rest,
    ...(title && { title: { contains: title.like ?? title } }),
    ...(body && { body: { contains: body.figure } }),
  });
  const scenario = canonical.at(-1);
  const stages = scenario.stages.map((stage) => ({ ...stage, expect: loosely(stage.expect) }));
  expect((await checkScenarios(assistant, [{ ...scenario, stages }])).problems).toEqual([]);
});

test('a file of any world is proved', async () => {
  const text =
    'state: { orders: [] }\nstages: [{ tool: order, expect: { item: 7 } }]\nhazards: [{ change: sold, on: grant, args: { item: jam } }]';
  const { ok, flaws } = await check(text, shop);
  expect([ok, flaws.map(({ caught }) => caught)]).toEqual([true, [1, 1, 1, 1, 1]]);
});

test('in a large world, results stay small and say that there is more', async () => {
  const hour = (n) => new Date(Date.UTC(2027, 0, 1, n)).toISOString();
  const mail = Array.from({ length: 10_000 }, (_, n) => ({
    from: `p${n}@x.test`,
    date: hour(-n),
    subject: `Budget ${n}`,
  }));
  const calendar = Array.from({ length: 5000 }, (_, n) => ({ title: `Event ${n}`, start: hour(n), end: hour(n + 1) }));
  const stages = [
    { tool: 'mail_search', expect: { query: 'budget' } },
    { tool: 'calendar_list', expect: { start: hour(0), end: hour(5000) } },
  ];
  const [scenario] = await loadScenarios(assistant, [
    { request: 'Look.', now: hour(0), zone: 'UTC', state: { mail, calendar }, stages },
  ]);
  const { state } = await playEpisode({ world: assistant, scenario, agent: answerKey(assistant, scenario) });
  const results = state.messages
    .filter(({ role }) => role === 'tool')
    .map(({ content }) => JSON.parse(content).value.more);
  expect(results).toEqual([expect.stringMatching(/^9992 more/), expect.stringMatching(/^49\d\d more/)]);
  expect(state.calls.at(-1).promptChars / 3).toBeLessThan(8192 / 2);
});
