import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { canonical } from '../../src/assistant/canonical.ts';
import { adversarial, deep } from '../../src/assistant/families/families.ts';
import { assistant } from '../../src/assistant/world.ts';
import { editorSchema } from '../../src/scenarios/files/format.ts';
import { loadScenarios } from '../../src/scenarios/files/load.ts';
import { scenarioText } from '../../src/scenarios/files/write.ts';
import { batchOf } from '../../src/scenarios/suites/batch.ts';
import { HEAD, load } from './files.ts';

const NATURAL = `${HEAD}state:
  mail:
    - &first { from: Maya Chen <Maya@Example.test>, date: 2027-03-05, subject: 1.10, body: 2027-03-09 14:00, id: 007 }
    - { <<: *first, id: no, name: true }
  calendar:
stages:
  - tool: calendar_create
    optional: no
    expect:
      title: 2027-03-09 14:00
      start: { oneOf: [2027-07-09 9:00, 2027-07-09T09:00-04:00] }
      attendees: { oneOf: ['B@x.test, me@example.test, a@x.test'] }
  - { tool: calendar_create, expect: { title: { contains: 0042 } } }
hazards:
  - { decision: reject, where: { end: 2027-03-09 14:00 }, delay: 1h30m }
  - { change: event_added, on: grant, args: { title: 12, start: 2027-03-09 14:00, end: 2027-03-09 15:00 } }
`;

test('a file is read as its writer meant it, however it was saved', async () => {
  const [scenario] = await load({ 'My café.yaml': NATURAL });
  const mail = {
    from: 'maya@example.test',
    date: '2027-03-04T23:00:00.000Z',
    subject: '1.10',
    body: '2027-03-09 14:00',
  };
  expect(scenario).toMatchObject({
    id: 'My-cafe',
    now: '2027-03-08T08:00:00.000Z',
    state: {
      mail: [
        { ...mail, id: '007', name: 'Maya Chen' },
        { ...mail, id: 'no', name: 'true' },
      ],
      calendar: [],
    },
    stages: [
      {
        name: 'calendar-create',
        kind: 'approved-write',
        optional: false,
        expect: {
          title: '2027-03-09 14:00',
          start: { oneOf: ['2027-07-09T07:00:00.000Z', '2027-07-09T13:00:00.000Z'] },
          attendees: { oneOf: [['a@x.test', 'b@x.test']] },
        },
      },
      { name: 'calendar-create-2', expect: { title: { contains: '0042' } } },
    ],
    hazards: [
      { kind: 'decision', where: { end: '2027-03-09T13:00:00.000Z' }, delayMs: 5_400_000 },
      { kind: 'change', on: { after: 'grant' }, args: { title: '12', start: '2027-03-09T13:00:00.000Z' } },
    ],
  });
  expect(await load({ 'My café.YML': `\ufeff${NATURAL.replaceAll('\n', '\r\n')}` })).toEqual([scenario]);
  expect(await loadScenarios(assistant, [{ ...scenario, now: new Date(scenario.now) }])).toEqual([scenario]);
});

test.each(['yaml', 'json'])(
  'built-in scenarios written as %s load back the same, in the order of their names',
  async (type) => {
    const scenarios = [...canonical, ...batchOf(adversarial, 1, 30), ...batchOf(deep, 1, 7)];
    const files = { 'notes.txt': 'No scenario.' };
    for (const [index, scenario] of scenarios.entries())
      files[`${Math.floor(index / 10)}/${index % 10}.${type}`] = await scenarioText(scenario, `x.${type}`);
    expect(await load(files)).toEqual(scenarios);
  },
);

test('all mistakes come at once, across files, each with its line, field and remedy', async () => {
  const a = `${HEAD}state:
  mail: [{ from: maya, date: 2027-02-30 10:00, subjcet: Hi }]
stages:
  - { name: a, tool: calendar_craete, after: b }
  - { name: b, tool: mail_send, after: a, expect: { too: x, body: { contain: x } } }
hazards:
  - { change: event_add, on: grant }
`;
  const b = 'id: a\nreqest: Hi\nnow: 2027-03-08 09:00\nzone: CET\n';
  const { message } = await load({ 'a.yaml': a, 'b.yaml': b, 'c.json': '{\n"id": 1,\n"id": 2}' }).catch(
    (error) => error,
  );
  expect(message.split('\n').slice(1)).toEqual(
    [
      /^a.yaml:5: state.mail\[0\].date: .* does not exist. Give a time like/,
      /^a.yaml:5: state.mail\[0\].subjcet: .* Did you mean "subject"\?$/,
      /^a.yaml:5: state.mail\[0\].from: "maya" is not a mail address/,
      /^a.yaml:7: stages\[0\].tool: .* Did you mean "calendar_create"\?$/,
      /^a.yaml:7: stages\[0\].after: a after b after a can never begin/,
      /^a.yaml:8: stages\[1\].expect.too: .* Did you mean "to"\?$/,
      /^a.yaml:8: stages\[1\].expect.body.contain: .* Did you mean "contains"\?$/,
      /^a.yaml:10: hazards\[0\].change: .* Did you mean "event_added"\?$/,
      /^b.yaml:1: id: "a" is also the id of a.yaml/,
      /^b.yaml:1: stages: an agent that does nothing would pass/,
      /^b.yaml:2: reqest: .* Did you mean "request"\?$/,
      /^b.yaml:4: zone: expected a zone name/,
      /^c.json:3: Map keys must be unique/,
    ].map((line) => expect.stringMatching(line)),
  );
});

const SEND = 'stages: [{ tool: mail_send }]\n';
const bomb = Array.from({ length: 9 }, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n},`.repeat(9)}]`).join('\n');

test.each(
  [
    ['stages: [{ tool: mail_send, optional: true }]', /does nothing would pass/],
    ['stages: [{ kind: answer, expect: { text: { excludes: secret } } }]', /does nothing would pass/],
    ['stages: [{ tool: mail_send, expect: { body: } }]', /body: is empty/],
    ['stages: [{ tool: mail_send, after: draft }]', /no stage "draft"/],
    ['stages: [{ tool: mail_send, kind: declined }]', /nothing declines mail_send/],
    ['stages: [{ tool: mail_read, kind: write }]', /cannot be "write"/],
    ['stages: [{ tool: calendar_create, expect: { end: 2027-03-28 02:30 } }]', /skipped by the clocks/],
    ['stages: [{ tool: calendar_create, expect: { end: { contains: 14 } } }]', /is a time/],
    [`${SEND}hazards: [{ decision: reject, tool: mail_draft }]`, /never fire: mail_draft needs no approval/],
    [`${SEND}hazards: [{ decision: grant, always: true }, { decision: reject }]`, /never fire: hazards\[0\]/],
    [`${SEND}hazards: [{ text: Hi, on: { after: write, nth: 2 } }]`, /never fire: it waits for write 2/],
    [`${SEND}hazards: [{ delay: 5m, on: { after: read, tool: mail_send } }]`, /never fire/],
    [`${SEND}hazards: [{ delay: 20, on: grant }]`, /delay: expected a length of time with its unit/],
    [`${SEND}hazards: [{ fault: timeout, tool: mail_send }]`, /Use one of failure/],
    [`${SEND}family: Order #4711`, /^a.yaml:5: YAML drops the #/],
    [`${SEND}family: Re: budget`, /^a.yaml:5: .* in quotes/],
    [`${SEND}hazards: [{ decision: reject, reason: Not now, ask later }]`, /^a.yaml:5: .* a comma ends a value/],
    ['stages: [{ tool: mail_send, expect: { body: { contains: 4,250 } } }]', /^a.yaml:4: .* a comma ends a value/],
    ['stages: [{ tool: mail_send, expect: { body: { includes: total } } }]', /"includes". Use one of .*contains/],
    [`${SEND}world: shop`, /--world/],
    [`${SEND}state:\n\tmail: []`, /a tab/],
    [`${SEND}state: &self { mail: [*self] }`, /holds itself|aliases/],
    [`k0: &k0 x\n${bomb}`, /fewer aliases/],
    [`${SEND}brief: [&long ${'x'.repeat(100_000)}${', *long'.repeat(900)}]`, /^a.yaml:5: .* expand to more than 8 MB/],
    [`# ${'x'.repeat(16_000_000)}`, /larger than 16 MB/],
  ].map(([text, message]) => ({ text, message })),
)('$message is said of such a file', async ({ text, message }) => {
  await expect(load(HEAD + text)).rejects.toThrow(message);
});

test('a file in another encoding is refused, and not misread', async () => {
  await expect(load({ 'a.yaml': Buffer.from(`${HEAD}family: café\n${SEND}`, 'latin1') })).rejects.toThrow(
    /:4: .*UTF-8/,
  );
});

test('the JSON Schema is current (WRITE_SCHEMA=1 writes it, and Biome then formats it)', () => {
  const file = new URL('../../docs/scenario.schema.json', import.meta.url);
  const text = JSON.stringify(editorSchema(assistant), null, 2);
  if (process.env.WRITE_SCHEMA) writeFileSync(file, text);
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual(JSON.parse(text));
});
