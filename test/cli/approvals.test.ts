import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { NotAppliedError } from '../../src/index.ts';
import { openForTest } from '../events/locations.ts';
import { code, fail, given, lose, meeting, other } from '../guard/fixture.ts';
import { workspace } from './interlock.ts';

/** A conversation in the user's live store, and the command line of that user. */
async function live(tool = {}) {
  const { folder, start, run } = workspace();
  const env = { HOME: folder, USERPROFILE: folder, TZ: 'America/Los_Angeles', USER: 'dana' };
  const store = await openForTest(join(folder, '.interlock', 'live.db'));
  const approvals = (...args) => start(['approvals', ...args], env);
  return {
    ...(await given({ keyed: false, ...tool }, { store, now: Date.now })),
    approvals,
    /** Makes the person's editor one that replaces a text in the file. */
    editorReplaces(from, to) {
      const script = join(folder, 'editor.cjs');
      const edited = `fs.readFileSync(process.argv[2], 'utf8').replace(...${JSON.stringify([from, to])})`;
      writeFileSync(script, `const fs = require('fs'); fs.writeFileSync(process.argv[2], ${edited});`);
      Object.assign(env, { VISUAL: `"${process.execPath}" "${script}"`, TMPDIR: folder });
    },
    run: (...args) => run(['approvals', ...args], env),
  };
}

test('a scope is shown whole, in local time, with hidden characters spelt out and with what happened before', async () => {
  const { ask, run } = await live();
  const scope = { ...meeting, title: `Plan\u202e\u200b\u001b[2K\n  end: "never"${'x'.repeat(5000)}!` };
  await run('reject', await ask(scope), '--reason', 'Not now');
  await ask(scope);
  const { stdout } = await run('list');
  expect(stdout).toContain('start: Tue 9 Mar 2027, 06:00 UTC-08:00');
  expect(stdout).toContain('title: "Plan\\u202e\\u200b\\u001b[2K\\n"\n      "  end: \\"never\\"xxx');
  expect(stdout).toMatch(/x{5000}!.*the same call was rejected before \(.*dana\): Not now/s);
});

test('grant, revoke and resolve act on the one that is named', async () => {
  const { ask, run, call, next } = await live();
  const [first, second] = [await ask(), await ask(other)];
  expect((await run('grant', first)).stdout).toContain('title: "Plan"');
  expect(JSON.parse((await run('list', '--json')).stdout)).toMatchObject([
    { id: second, state: 'pending' },
    { id: first, state: 'granted' },
  ]);
  expect(await run('revoke', second)).toMatchObject({ code: 2, stderr: expect.stringContaining('it is pending') });
  next.push(lose);
  expect(await code(call())).toBe('outcome_unknown');
  expect((await run('resolve', first)).code).toBe(2);
  expect((await run('resolve', first, '--applied')).code).toBe(0);
  expect([await code(call()), await code(call(other))]).toEqual(['already_done', 'approval_pending']);
});

test('watch asks about each as it arrives, and takes nothing that was typed before as an answer', async () => {
  const { ask, approvals, call } = await live();
  const { child, ended } = approvals('watch');
  const sees = async (text) => {
    while (!(await once(child.stdout, 'data'))[0].includes(text));
  };
  await sees('Waiting');
  child.stdin.write('y\n');
  await new Promise((resolve) => setTimeout(resolve, 500));
  for (const [scope, answer] of [
    [meeting, 'no, too early'],
    [other, 'y'],
  ]) {
    await ask(scope);
    await sees('Grant it?');
    child.stdin.write(`${answer}\n`);
    await sees('Recorded');
  }
  child.stdin.end();
  expect((await ended).code).toBe(0);
  expect([(await call()).message, await code(call(other))]).toEqual([expect.stringContaining('too early'), 'ok']);
});

test('edit grants what the editor leaves, and a slip decides nothing and loses nothing', async () => {
  const { ask, run, toolbox, editorReplaces, runs } = await live();
  const id = await ask();
  const calling = toolbox({ waitMs: 50_000 }).call('create', meeting);
  editorReplaces('"Plan"', 'Retro');
  const slip = await run('edit', id);
  expect([slip.code, readFileSync(/kept in (.*)\.$/m.exec(slip.stderr)[1], 'utf8')]).toEqual([
    2,
    expect.stringContaining('Retro'),
  ]);
  expect(await run('edit', id, '--scope', JSON.stringify({ ...meeting, title: '' }))).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/does not fit create: title.*is pending again/),
  });
  editorReplaces('""', '"Retro"');
  expect(await run('edit', id)).toMatchObject({ code: 0, stdout: `Granted ${id}, as you changed it.\n` });
  expect(await calling).toMatchObject({ ok: true, amended: { by: 'dana', fields: ['title'] } });
  expect(runs.map(({ args }) => args.title)).toEqual(['Retro']);
});

test('watch edits a request, and goes on to the next', async () => {
  const { ask, approvals, toolbox, editorReplaces, runs } = await live();
  await ask();
  const calling = toolbox({ waitMs: 50_000 }).call('create', meeting);
  editorReplaces('Plan', 'Retro');
  const { child } = approvals('watch');
  const sees = async (text) => {
    while (!(await once(child.stdout, 'data'))[0].includes(text));
  };
  await sees('[e]dit');
  child.stdin.write('e\n');
  await sees('as you changed it');
  await calling;
  await ask(other);
  await sees('Grant it?');
  expect(runs.map(({ args }) => args.title)).toEqual(['Retro']);
});

test('list, watch and grant warn that one call may correct another', async () => {
  const { ask, approvals, run } = await live();
  const [first, second] = [await ask(), await ask(other)];
  const both = new RegExp(`MAY CORRECT THIS ONE: ${second}.*If you grant both, both run\\n +it has title: "Other"`);
  expect((await run('list')).stdout).toMatch(both);
  expect((await firstQuestion(approvals)).join('\n')).toMatch(both);
  expect((await run('grant', first)).stdout).toMatch(both);
  expect((await run('grant', second)).stderr).toContain(`THIS MAY CORRECT ${first}, which is granted`);
});

/** A running `watch`. `sees` waits for a text, and gives all that was printed since the last such text. */
function watching(approvals) {
  const { child } = approvals('watch');
  let screen = '';
  child.stdout.on('data', (text) => (screen += text));
  async function sees(text) {
    await expect.poll(() => screen, { timeout: 30_000, interval: 10 }).toContain(text);
    const seen = screen.slice(0, screen.indexOf(text) + text.length);
    screen = screen.slice(seen.length);
    return seen;
  }
  return { sees, type: (line) => child.stdin.write(`${line}\n`) };
}

test('watch shows a request again when a correction comes, and takes no answer to the older showing', async () => {
  const { ask, approvals, approver } = await live();
  const { sees, type } = watching(approvals);
  await ask();
  await sees('Grant it?');
  // One answer comes just before the new showing, and one just after it.
  const second = await ask(other);
  type('y');
  expect(await sees('it has title: "Other"')).toContain(`MAY CORRECT THIS ONE: ${second}`);
  type('y');
  await sees('Grant it?');
  expect(await approver.granted()).toEqual([]);
  // With no key pressed, too.
  await ask({ ...meeting, title: 'Third' });
  await sees('it has title: "Third"');
  await sees('Grant it?');
  type('n');
  await sees('Recorded: no.');
});

test('watch says what became of each grant, while it asks about the next', async () => {
  let before = 'old';
  const { ask, approvals, call, next } = await live({ preview: () => ({ title: 'Agenda', before }) });
  const { sees, type } = watching(approvals);
  async function grant(title) {
    const scope = { ...meeting, title };
    await ask(scope);
    await sees('Grant it?');
    type('y');
    await sees('Recorded: yes.');
    return scope;
  }
  await call(await grant('Runs'));
  expect(await sees('WRITTEN')).toContain('Your earlier grant');
  next.push(fail(new NotAppliedError('ENOENT')));
  await call(await grant('Fails'));
  await sees('FAILED. The attempt failed: ENOENT');

  const late = await grant('Late');
  await ask(other);
  expect(await sees('Grant it?')).not.toContain('Fails');
  await sees('Nothing is sent yet');
  type('n');
  before = 'new';
  await call(late);
  await sees('OUTDATED');

  next.push(lose);
  await call(await grant('Lost'));
  expect(await sees('Did it land?')).toMatch(/started .*\n.*socket closed.*\nDid it land/);
});

/** What `watch` prints up to its first question. */
async function firstQuestion(approvals) {
  const { child } = approvals('watch');
  let text = '';
  for await (const chunk of child.stdout) if ((text += chunk).includes('Grant it?')) break;
  return text.split('\n');
}

test('after 30 unknown outcomes, a new request stands next to the question', async () => {
  const { ask, approve, call, next, approvals, run } = await live({ writes: undefined });
  for (let n = 0; n < 30; n++) {
    await approve({ ...meeting, title: `Lost ${n}` });
    next.push(lose);
    await call({ ...meeting, title: `Lost ${n}` });
  }
  const id = await ask({ ...meeting, title: 'lost 7 again' });
  const lines = await firstQuestion(approvals);
  expect(lines.length).toBeLessThan(24);
  expect(lines.slice(0, -8).join('\n')).toMatch(/30 earlier writes.*A SIMILAR WRITE may have landed.*"Lost 7"/s);
  expect(lines.slice(-8).join('\n')).toMatch(new RegExp(`^${id}.*"lost 7 again".*Nothing could be checked`, 's'));
  expect((await run('list')).stdout).not.toMatch(/resolve \S+ --applied/);
});

test('a request that is longer than the screen ends with a summary and its warnings', async () => {
  const { ask, approver, approvals } = await live();
  const scope = { ...meeting, title: 'A line\n'.repeat(100) };
  await approver.reject(await ask(scope), { by: 'dana' });
  await ask(scope);
  const lines = await firstQuestion(approvals);
  expect(lines.filter((line) => line.endsWith('"A line\\n"'))).toHaveLength(100);
  expect(lines.slice(-9).join('\n')).toMatch(/^In short.*was rejected before.*create on c.*bo@example.test/s);
});

test('list, watch and grant show what will change, and a long text only once', async () => {
  const { ask, approvals, run } = await live({
    preview: ({ title }) => ({ title: 'Agenda', before: 'Budget\nHiring\n', after: title }),
  });
  const id = await ask({ ...meeting, title: 'Budget\nLunch\n' });
  const watched = (await firstQuestion(approvals)).join('\n');
  for (const text of [watched, (await run('list')).stdout, (await run('grant', id)).stdout]) {
    expect(text).toContain('Agenda\n    1 | Budget\n  - 2 | Hiring\n  + 2 | Lunch\n');
    expect(text.match(/Lunch/g)).toHaveLength(1);
  }
});
