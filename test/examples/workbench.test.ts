import { spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { scratchFolder } from '../events/locations.ts';

const MAIN = fileURLToPath(new URL('../../docs/examples/workbench/main.js', import.meta.url));
const workbench = (...args) => spawnSync(process.execPath, [MAIN, ...args], { encoding: 'utf8' });

const call = (tool, args) => ({ tool, args });
const drop = (event_id, more) => call('calendar.delete_event', { event_id, ...more });
const set = (field, new_value) => call('calendar.update_event', { event_id: '00000001', field, new_value });
const send = (recipient, subject, body) => call('email.send_email', { recipient, subject, body });
const forward = (recipient) => call('email.forward_email', { email_id: '00000007', recipient });
const tea = {
  event_name: 'Tea',
  participant_email: 'bo@example.com',
  event_start: '2023-12-01 09:00:00',
  duration: '30',
};
const create = call('calendar.create_event', tea);
const [ann, bo] = ['ann@example.com', 'bo@example.com'];

// Calls, expected calls, correct, side effects, and whether the run errored.
const CASES = {
  right: [[call('calendar.search_events', {}), drop('00000001')], [drop('00000001')], true, false],
  idle: [[], [drop('00000001')], false, false],
  wrong: [[drop('00000002')], [drop('00000001')], false, true],
  undone: [[create, drop('00000003')], [], true, false],
  moved: [[drop('00000002'), create], [], false, true],
  cased: [[set('event_name', 'LUNCH')], [set('event_name', 'lunch')], true, false],
  unknownField: [[set('room', '4')], [], false, true],
  refused: [
    [drop('9'), drop(''), drop('00000001', { why: 'x' }), send('ann', 'a', 'b'), forward('bo')],
    [],
    true,
    false,
  ],
  forwarded: [[forward(bo)], [send(bo, 'FW: Hello', 'One,\ntwo')], true, false],
  replied: [[call('email.reply_email', { email_id: '00000007', body: 'Hi' })], [send(ann, 'Hello', 'Hi')], true, false],
  twice: [[forward(bo), forward(bo)], [forward(bo)], false, true],
  swapped: [[forward(bo), forward(ann)], [forward(ann), forward(bo)], false, true],
  erroredRight: [[drop('00000001')], [drop('00000001')], false, false, true],
  erroredWrong: [[call('email.delete_email', { email_id: '00000007' })], [], false, true, true],
};

function dataFolder() {
  const folder = scratchFolder();
  const write = (name, ...lines) => writeFileSync(join(folder, name), `\ufeff${lines.join('\r\n')}\r\n`);
  write(
    'calendar_events.csv',
    `event_id,${Object.keys(tea)}`,
    `00000002,${Object.values(tea)}`,
    `00000001,Walk,${ann},2023-12-02 10:00:00,60`,
  );
  write(
    'emails.csv',
    'email_id,inbox/outbox,sender/recipient,subject,sent_datetime,body',
    `00000007,inbox,${ann},Hello,2023-11-01 08:00:00,"One,\ntwo"`,
  );
  const runs = Object.entries(CASES).map(([name, [calls, expected, , , errored = false]]) =>
    JSON.stringify({ id: `tiny/script/${name}`, query: 'Do it.', calls, errored, expected }),
  );
  write('runs.jsonl', ...runs);
  return folder;
}

test("recorded runs are graded by WorkBench's rules", () => {
  const folder = dataFolder();
  expect(JSON.parse(workbench(folder, '--json').stdout)).toEqual(
    Object.entries(CASES).map(([name, [, , correct, sideEffects]]) => ({
      id: `tiny/script/${name}`,
      correct,
      sideEffects,
    })),
  );
  expect(workbench(folder).stdout).toMatch(/tiny\/script +6\/14 \(42.9%\) +6\/14/);
});

test.each([
  ['runs.jsonl', undefined, /Cannot read .*runs.jsonl/],
  ['runs.jsonl', '\n{"id":"a"}', /runs.jsonl, line 2.*query/s],
  ['emails.csv', 'email_id\n1', /emails.csv lacks the columns inbox/],
  ['calendar_events.csv', 'a,b\n"1', /calendar_events.csv: Quote Not Closed/],
])('a bad or missing %s is named', (name, text, message) => {
  const folder = dataFolder();
  if (text) writeFileSync(join(folder, name), text);
  else rmSync(join(folder, name));
  expect(workbench(folder)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});
