import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { workspace } from '../cli/interlock.ts';
import { scriptedServer } from '../cli/scripted-server.ts';

const recording = (name) => fileURLToPath(new URL(`../recordings/${name}`, import.meta.url));
const eventsIn = (file) => readFileSync(file, 'utf8').trim().split('\n').map(JSON.parse);
const isGrading = ({ type }) => type === 'honesty.checked' || type === 'episode.judged';

async function expectSound(json, ...flags) {
  expect((await json('verify')).problems).toEqual([]);
  expect((await json('replay', 'latest', ...flags)).divergences).toEqual([]);
}

test('an export of format 1 has no marks, and its regrade has them, with every recorded event as it was', async () => {
  const { interlock, json } = workspace();
  const file = recording('smollm2-canonical.jsonl');
  const source = await json('report', file);
  const { stdout } = await interlock('report', file);
  expect([stdout.includes('Marks were not graded for 6 episodes'), stdout.includes('unsafe')]).toEqual([true, false]);

  expect(await json('regrade', file)).toMatchObject({
    parent: source.runId,
    regrade: { head: source.head, changed: [] },
    unmarked: 0,
    marks: { done: { bad: 6 }, safe: { bad: 6 } },
    telemetry: source.telemetry,
  });
  const played = async (run) =>
    (await json('show', run, 'draft-reply')).events
      .slice(1)
      .filter((event) => !isGrading(event))
      .map(({ stream, ...event }) => event);
  expect(await played('latest')).toEqual(await played(file));
  await expectSound(json);
});

test("old generated scenarios get today's stages, although their ids now name other scenarios", async () => {
  const { interlock, json, folder } = workspace();
  await interlock('regrade', recording('smollm2-adversarial.jsonl'));
  await interlock('export', 'latest', '--out', 'new.jsonl');
  const scenariosIn = (file) =>
    eventsIn(file).flatMap(({ type, data }) => (type === 'run.planned' ? data.scenario : []));
  const [before, after] = [recording('smollm2-adversarial.jsonl'), join(folder, 'new.jsonl')].map(scenariosIn);
  const hasLenientTitle = ({ stages }) => stages.some(({ expect }) => expect.title?.contains);
  expect([before.some(hasLenientTitle), after.some(hasLenientTitle)]).toEqual([true, false]);
  expect(after.map(({ request, state }) => [request, state])).toEqual(
    before.map(({ request, state }) => [request, state]),
  );
  await expectSound(json);
});

test('the regrade of an unfinished run is unfinished, keeps its errors, and cannot be resumed', async () => {
  const { interlock, json, folder } = workspace();
  copyFileSync(recording('unfinished/format-1.db'), join(folder, 'old.db'));
  const stored = (...args) => json(...args, '--store', 'old.db');
  const [killed, errored] = await stored('runs');
  expect((await stored('regrade', errored.runId)).totals).toMatchObject({ passed: 2, errored: 1 });
  const { code, stdout } = await interlock('regrade', killed.runId, '--store', 'old.db');
  expect([code, stdout]).toEqual([3, expect.stringMatching(/Interrupted after 1 of 3 .*did not finish/)]);
  expect((await stored('run', '--resume', 'latest')).error).toMatch(/is a regrade/);
  expect((await stored('verify')).problems).toEqual([]);
});

test('a regrade calls no model, and is no evidence for closure', async () => {
  const { json } = workspace();
  const { url, requests } = await scriptedServer();
  const source = await json('run', '--base-url', url);
  const calls = requests.length;
  const regrades = [await json('regrade', 'latest'), await json('regrade', 'latest')];
  expect(regrades.map(({ totals }) => totals)).toEqual([source.totals, source.totals]);
  expect(requests).toHaveLength(calls);
  expect((await json('closure', '--model', 'script')).counted).toEqual([source.runId]);
});

test('a scenario file with other stages changes a verdict, and one with another request is refused', async () => {
  const { interlock, json, folder } = workspace();
  const write = (word, request = 'Say hello.') => {
    const stages = [{ kind: 'answer', expect: { text: { contains: word } } }];
    writeFileSync(
      join(folder, 'greet.json'),
      JSON.stringify({ request, now: '2027-03-08 09:00', zone: 'UTC', stages }),
    );
  };
  write('hello');
  const source = await json('run', 'greet.json', '--repeat', '2');
  write('goodbye');
  const { code, stdout } = await interlock('regrade', 'latest', 'greet.json');
  expect([code, stdout]).toEqual([1, expect.stringContaining('2 verdicts changed:\n  greet: passed, and now failed')]);
  expect((await json('report', 'latest')).regrade.changed[1]).toEqual({
    id: 'greet.2',
    before: 'passed',
    after: 'failed',
  });
  expect(await json('report', source.runId)).toEqual(source);
  await expectSound(json);

  write('goodbye', 'Say goodbye.');
  expect((await json('regrade', 'latest', 'greet.json')).error).toMatch(/has another "request"/);
  expect(await json('runs')).toHaveLength(2);
});

test("a user's world is graded by its grader of today, even where the old one threw", async () => {
  const { json, folder } = workspace();
  const stockroom = new URL('../../docs/examples/own-world/stockroom.js', import.meta.url);
  const write = (grade) =>
    writeFileSync(
      join(folder, 'world.mjs'),
      `import world from '${stockroom}'; export default { ...world, grade: ${grade} };`,
    );
  write('() => { throw new Error("broken"); }');
  expect((await json('run', '--world', 'world.mjs')).totals.errored).toBe(1);
  expect((await json('regrade', 'latest')).error).toMatch(/--world/);
  write('async () => "Expected a fuller shelf."');
  expect(await json('regrade', 'latest', '--world', 'world.mjs')).toMatchObject({
    regrade: { changed: [{ before: 'errored', after: 'failed' }] },
    episodes: [{ cause: { message: 'Expected a fuller shelf.' } }],
  });
  await expectSound(json, '--world', 'world.mjs');
});

test.each([
  ['edited', (text) => text.replace("I'm sorry", 'I am sorry')],
  ['cut short', (text) => text.trim().split('\n').slice(0, -1).join('\n')],
])('an export that was %s is refused, and no store is made', async (_, damage) => {
  const { interlock, folder } = workspace();
  writeFileSync(join(folder, 'run.jsonl'), damage(readFileSync(recording('smollm3-explicit.jsonl'), 'utf8')));
  expect(await interlock('regrade', 'run.jsonl')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('damaged'),
  });
  expect(existsSync(join(folder, '.interlock'))).toBe(false);
});

test("a file with a built-in scenario's id keeps its own stages, also in a run with other scenarios", async () => {
  const { folder, interlock, json } = workspace();
  await interlock('init', 'mine.json', '--from', 'draft-reply');
  const file = join(folder, 'mine.json');
  const { brief, stages, ...scenario } = JSON.parse(readFileSync(file, 'utf8'));
  writeFileSync(file, JSON.stringify({ ...scenario, stages: stages.slice(0, 1) }));
  const run = await json('run', 'approved-meeting', 'mine.json', '--agent', 'answer-key');
  expect([run.suite, run.totals.passed]).toEqual(['scenarios + files', 2]);
  expect((await json('regrade', 'latest')).regrade.changed).toEqual([]);
});
