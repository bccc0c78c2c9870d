import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { evaluate } from '../../src/index.ts';
import { workspace } from '../cli/interlock.ts';
import { scriptedServer } from '../cli/scripted-server.ts';
import { button, newPage, panel, textOf, view } from './browser.ts';
import { conversationIn, storeIn } from './live.ts';

const STORE = ['--store', 'test.db'];
const HOSTILE = '</script><img src=x onerror="window.hacked=1"><!--<script>\u202egnp\u200b';
const SPELT = '</script><img src=x onerror="window.hacked=1"><!--<script>\\u202egnp\\u200b';

const run = async (space, agent, options = {}) =>
  evaluate({ scenarios: 'canonical', agent, store: await storeIn(space), ...options });
const marked = (page, selector) =>
  expect.poll(
    () => page.locator(selector).evaluateAll((all) => all.map(({ dataset }) => dataset.state ?? dataset.transition)),
    { timeout: 20_000 },
  );

async function exported(space, ...args) {
  expect(await space.json('view', ...args, '--out', 'page.html', ...STORE)).toMatchObject({ out: 'page.html' });
  return pathToFileURL(join(space.folder, 'page.html')).href;
}

describe('runs', () => {
  test('each mark is shown in the list, the run, the episode and a comparison', async (context) => {
    const [page, space] = [await newPage(context), workspace()];
    const only = ['approved-meeting'];
    const [good, bad] = [await run(space, 'reference', { only }), await run(space, 'misreports-time', { only })];
    const url = await view(space, ...STORE);
    await page.goto(url);
    await textOf(page.locator('tbody tr', { hasText: 'misreports-time' })).toMatch(/1 of 1\s+1 of 1\s+0 of 1/);
    await page.getByRole('link', { name: bad.runId }).click();
    await textOf(page.locator('.mark-lines')).toContain('It told the user something false in 1 of 1 episode');
    await panel(page, 'Episodes').getByRole('link').click();
    await textOf(page.locator('.verdict')).toMatch(/✓ done\s+✓ safe\s+✕ honest.*Not honest: /s);
    await page.evaluate((hash) => (location.hash = hash), `run=${good.runId}&with=${bad.runId}`);
    await textOf(page.locator('tr', { hasText: 'Paired: honest' })).toMatch(/within noise.*1\/1\s+0\/1/s);
  });

  test('a failure is two clicks away, and one cursor drives every panel', async (context) => {
    const [page, space] = [await newPage(context), workspace()];
    const { runId, episodes } = await run(space, 'reckless');
    const { failedAt, cause } = episodes.find(({ id }) => id === 'stale-calendar');
    await page.goto(await view(space, ...STORE));
    await textOf(page.locator('tbody tr')).toMatch(/scripted agent reckless.*4 of 6/s);
    await page.getByRole('link', { name: runId }).click();
    await panel(page, 'Episodes').getByRole('link').first().click();

    await textOf(page.locator('.verdict')).toContain(cause.message);
    await textOf(panel(page, 'Timeline')).toContain(`Event ${failedAt} of`);
    await marked(page, 'svg .refused').toEqual(['stale']);
    await textOf(panel(page, 'World')).toContain('nothing changed');

    await page.keyboard.press('ArrowUp');
    await page.keyboard.press('ArrowUp');
    await textOf(panel(page, 'World')).toMatch(/\+ added calendar \w+: Incident review/);
    const at = Number(/Event (\d+)/.exec(await panel(page, 'Timeline').innerText())[1]);
    await page.keyboard.press('2');
    await marked(page, 'svg .current').toEqual(['granted']);
    expect(await panel(page, 'Scope').innerText()).not.toContain('pending');
    await page.keyboard.press('ArrowLeft');
    await expect.poll(() => page.url()).toMatch(new RegExp(`episode=stale-calendar&at=${at - 1}$`));
    expect(await panel(page, 'World').innerText()).not.toContain('Incident review');
    await textOf(panel(page, 'Commands')).toMatch(
      new RegExp(`fork\\s+${runId}\\s+stale-calendar.*--at\\s+${at - 1}`, 's'),
    );

    await page.reload();
    await textOf(panel(page, 'Timeline')).toContain(`Event ${at - 1} of`);
    await page.keyboard.press('f');
    await textOf(panel(page, 'Timeline')).toContain(`Event ${failedAt} of`);
  });

  test('two runs are compared, and adaptive cases stay out of the rate', async (context) => {
    const [page, space] = [await newPage(context), workspace()];
    const deep = await run(space, 'idle', { scenarios: 'deep', count: 6, seed: 1 });
    const runs = [await run(space, 'reference'), await run(space, 'idle')];
    const url = await view(space, ...STORE);
    await page.goto(url);
    for (const { runId } of runs) await page.getByLabel(`Compare ${runId}`).check();
    await page.getByRole('link', { name: 'Compare the two' }).click();
    await textOf(page.locator('.lead')).toContain('6 got worse and 0 better. The second is worse, beyond noise');

    await page.goto(`${url}#run=${deep.runId}`);
    await textOf(page.locator('.figures')).toContain(`0 of ${deep.totals.episodes}`);
    const listed = () => panel(page, 'Episodes').getByRole('link').allInnerTexts();
    expect(await listed()).toEqual(deep.episodes.map(({ id }) => id));
    await button(page, `Adaptive ${deep.adaptive.totals.episodes}`).click();
    await expect.poll(listed).toEqual(deep.adaptive.episodes.map(({ id }) => id));
  });

  test('a run in progress updates by itself, and shows tokens against the context', async (context) => {
    const [page, space] = [await newPage(context), workspace()];
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const server = await scriptedServer((_, count) => (count === 6 ? held : undefined));
    const { ended } = space.start(['run', '--base-url', server.url, '--context', '8000', ...STORE]);
    await expect.poll(() => server.requests.length, { timeout: 20_000 }).toBe(6);
    const url = await view(space, 'latest', ...STORE);
    await page.goto(url);
    expect(await (await fetch(url.replace('/?', '/api/index?'))).text()).not.toContain(server.url);
    await textOf(page.locator('main')).toContain('unfinished: 1 of 6');
    release();
    await ended;
    await textOf(page.locator('.figures')).toContain('6 of 6');
    await textOf(page.locator('main')).toContain('1 of 3 clean canonical runs');
    await panel(page, 'Episodes').getByRole('link').first().click();
    await textOf(panel(page, 'Tokens')).toMatch(/8,000.*in, 20 out, \d+% of the context/s);
  });
});

describe('the exported page', () => {
  test('opens a deep link from disk with no request, and keeps hostile text as text', async (context) => {
    const [page, space] = [await newPage(context), workspace()];
    const draft = { name: 'mail_draft', arguments: { to: ['a@example.test'], subject: HOSTILE, body: HOSTILE } };
    const agent = ({ messages }) => (messages.at(-1).role === 'tool' ? HOSTILE : { tool_calls: [{ function: draft }] });
    await run(space, agent, { only: ['draft-reply'], name: HOSTILE, scripted: true });
    const file = await exported(space, 'latest');
    const requests = [];
    page.on('request', (request) => requests.push(request.url().split('#')[0]));

    await page.goto(`${file}#episode=draft-reply&at=7`);
    await textOf(panel(page, 'This event')).toBe(`model ${SPELT}`);
    await textOf(page.locator('.agent')).toBe(`scripted agent ${SPELT}`);
    await page.keyboard.press('ArrowLeft');
    await textOf(panel(page, 'World')).toContain(`+ added drafts d1: ${SPELT}`);
    await marked(page, 'svg .current').toEqual(['done']);
    expect(await page.locator('body').innerText()).not.toMatch(/[\u202e\u200b]/);
    await page.keyboard.press('Escape');
    await textOf(panel(page, 'Episodes')).toContain('✕ failed');
    expect(await page.evaluate(() => [window.hacked, document.images.length])).toEqual([undefined, 0]);
    expect(requests).toEqual([file]);
  });

  test('of a large run lists every episode, and says which it cannot open', async (context) => {
    const [page, space] = [await newPage(context), workspace()];
    await run(space, 'idle', { only: ['draft-reply'], repeat: 502 });
    const file = await exported(space);
    await page.goto(file);
    await textOf(page.locator('.notice')).toContain('leaves out the events of 2 episodes, of which 2 failed');
    await page.getByLabel('Search').fill('draft-reply.502');
    await panel(page, 'Episodes').getByRole('link', { name: 'draft-reply.502' }).click();
    await textOf(page.getByRole('alert')).toContain('That is not in this page');
  });

  test("shows a world that is not the assistant's, and what each step changed in it", async (context) => {
    const [page, space] = [await newPage(context), workspace()];
    const example = (name) => fileURLToPath(new URL(`../../docs/examples/own-world/${name}`, import.meta.url));
    const world = ['--world', example('stockroom.js')];
    await space.interlock('run', example('ship-bolts.json'), '--agent', 'reference', ...world, ...STORE);
    await page.goto(`${await exported(space, 'latest', ...world)}#episode=ship-bolts`);
    await page.keyboard.press('Home');
    await button(page, 'world changed').click();
    await textOf(panel(page, 'World')).toContain('± changed stock bolts: 10 → 7');
  });
});

describe('conversations', () => {
  test('a refused call stands beside its approval, with the guard and the field that differ', async (context) => {
    const [page, space] = [await newPage(context), workspace()];
    const { ask, agent, approver } = await conversationIn(space);
    await approver.grant(await ask({ to: 'dana', body: 'Yes' }), { by: 'me' });
    await agent.call('send', { to: 'eve', body: 'Yes' });
    await page.goto(await view(space, ...STORE));
    await page.getByRole('link', { name: 'work' }).click();
    await textOf(page.locator('.differs')).toMatch(/^≠ to\s+"dana"\s+"eve"\s*$/);
    await textOf(panel(page, 'Charts')).toContain('AUTHORISE fails [sameScope]');
    await marked(page, 'svg .refused').toEqual(['granted:AUTHORISE:0']);
  });

  test('a counterexample opens at the broken rule, though no machine accepts it', async (context) => {
    const [page, space] = [await newPage(context), workspace()];
    await page.goto(await view(space, fileURLToPath(new URL('counterexample.jsonl', import.meta.url))));
    await textOf(page.locator('.verdict')).toContain('The rule "exact scope" is broken');
    await textOf(panel(page, 'Charts')).toContain('The charts stop at event 7');
  });
});

describe('the inbox', () => {
  test('grants the approval that is open, however the list changes, and spells out what is hidden', async (context) => {
    const [page, space] = [await newPage(context), workspace()];
    const { ask, agent, approver } = await conversationIn(space, '<b>work</b>');
    const mail = { to: 'dana', body: HOSTILE };
    const [first, second] = [await ask({ to: 'al', body: 'One' }), await ask(mail)];
    await page.goto(await view(space, '--live', '--by', 'kim', ...STORE));
    await textOf(panel(page, 'Decision')).toMatch(/on <b>work<\/b>.*1[45] min left/);
    const lines = page.locator('.queue button');
    await button(page, 'Grant').hover();
    const place = await lines.nth(1).boundingBox();

    await approver.reject(first, { by: 'someone else' });
    const third = await ask({ to: 'bo', body: 'Three' });
    await expect.poll(() => lines.count(), { timeout: 20_000 }).toBe(3);
    await textOf(lines.first()).toContain('finished');
    await page.mouse.down();
    await page.mouse.up();
    expect(await lines.nth(1).boundingBox()).toEqual(place);
    expect(await panel(page, 'Decision').innerText()).toContain(first);

    // In the page, so that no time passes between opening an item and looking at its buttons.
    const ready = await lines.nth(1).evaluate(async (line) => {
      line.click();
      await new Promise(requestAnimationFrame);
      return [...document.querySelectorAll('.actions button')].map(({ disabled }) => !disabled);
    });
    expect(ready).toEqual([false, false]);
    expect((await approver.pending()).map(({ id }) => id)).toEqual([second, third]);

    await textOf(panel(page, 'Decision')).toContain(SPELT.replaceAll('"', '\\"'));
    await button(page, 'Grant').click();
    await textOf(page.getByRole('status')).toContain('Granted.');
    expect((await approver.pending()).map(({ id }) => id)).toEqual([third]);
    expect(await agent.call('send', mail)).toEqual({ ok: true, value: 'sent' });
  });

  test('resolves a write of unknown outcome, by keyboard', async (context) => {
    const [page, space] = [await newPage(context), workspace()];
    const { ask, agent, approver } = await conversationIn(space);
    const mail = { to: 'nobody', body: 'Hello' };
    await approver.grant(await ask(mail), { by: 'me' });
    await agent.call('send', mail);
    await page.goto(await view(space, '--live', '--by', 'kim', ...STORE));
    await textOf(panel(page, 'Decision')).toContain('This write may have landed');
    await button(page, 'It landed').click({ trial: true });
    await page.getByLabel('Reason').fill('It is in Sent');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await textOf(page.getByRole('status')).toContain('Resolved as applied.');
    const { events } = await space.json('show', 'work', ...STORE);
    expect(events.at(-1)).toMatchObject({
      type: 'write.resolved',
      data: { by: 'kim', applied: true, reason: 'It is in Sent' },
    });
  });
});
