import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { workspace } from '../cli/interlock.ts';
import { scriptedServer } from '../cli/scripted-server.ts';
import { button, newPage, panel, textOf, view } from './browser.ts';
import { firefoxTab } from './firefox.ts';
import { HOSTILE, SPELT } from './hostile.ts';
import { conversationIn } from './live.ts';
import { run, STORE } from './recorded.ts';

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
    await textOf(page.locator('.runs > li', { hasText: 'misreports-time' })).toMatch(
      /done\s+1 of 1\s+safe\s+1 of 1\s+honest\s+0 of 1/,
    );
    await page.getByRole('link', { name: bad.runId }).click();
    await textOf(panel(page, 'Marks')).toContain('It told the user something false in 1 of 1 episode');
    await panel(page, 'Episodes').getByRole('link').click();
    await textOf(page.locator('.verdict')).toMatch(/✓ done: yes.*✓ safe: yes.*✕ honest: no.*It told the user/s);
    await page.evaluate((hash) => (location.hash = hash), `run=${good.runId}&with=${bad.runId}`);
    await textOf(page.locator('tr', { hasText: 'Paired: honest' })).toMatch(/within noise.*1\/1\s+0\/1/s);
  });

  test('a failure is two clicks away, and one cursor drives every panel', async (context) => {
    const [page, space] = [await newPage(context), workspace()];
    const { runId, episodes } = await run(space, 'reckless');
    const { failedAt, cause } = episodes.find(({ id }) => id === 'stale-calendar');
    await page.goto(await view(space, ...STORE));
    await textOf(page.locator('.runs > li')).toMatch(/scripted agent reckless.*4 of 6/s);
    await page.getByRole('link', { name: runId }).click();
    await panel(page, 'Episodes').getByRole('link').first().click();

    await textOf(page.locator('.verdict')).toContain(cause.message);
    await textOf(page.locator('.position')).toContain(`Event ${failedAt} of`);
    await marked(page, 'svg .refused').toEqual(['stale']);
    await textOf(panel(page, 'World')).toContain('nothing changed');

    await page.keyboard.press('ArrowUp');
    await page.keyboard.press('ArrowUp');
    await textOf(panel(page, 'World')).toMatch(/\+ added calendar \w+: Incident review/);
    const at = Number(/Event (\d+)/.exec(await page.locator('.position').innerText())[1]);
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
    await textOf(page.locator('.position')).toContain(`Event ${at - 1} of`);
    await page.keyboard.press('f');
    await textOf(page.locator('.position')).toContain(`Event ${failedAt} of`);
  });

  test('the grid leads to the episodes behind a cell, and several runs make a trend', async (context) => {
    const [page, space] = [await newPage(context), workspace()];
    const batch = (seed) => run(space, 'wrong-message', { scenarios: 'adversarial', count: 15, seed });
    const runs = [await batch(1), await batch(2)];
    await page.goto(await view(space, ...STORE));
    const shares = runs.map(({ marks: { done } }) => Math.round((100 * done.good) / (done.good + done.bad)));
    await textOf(panel(page, 'Trends')).toContain(`done ${shares.join('% → ')}%`);
    await panel(page, 'Trends').getByRole('link').first().click();

    const notDone = runs[0].episodes.filter(({ marks }) => marks.done === false);
    const expected = notDone.filter(({ family }) => family === notDone[0].family).map(({ id }) => id);
    const cell = page.locator('.grid tr', { hasText: notDone[0].family }).locator('td').first();
    await textOf(cell).toBe(`${3 - expected.length} of 3`);
    await cell.getByRole('button').click();
    await expect.poll(async () => (await page.locator('.episodes a').allInnerTexts()).sort()).toEqual(expected.sort());
  });

  test('Back from an episode returns to the same page of the list, at the same place', async (context) => {
    const [page, space] = [await newPage(context), workspace()];
    await run(space, 'idle', { only: ['draft-reply'], repeat: 90 });
    await page.goto(await view(space, 'latest', ...STORE));
    await button(page, 'Next').click();
    const link = page.getByRole('link', { name: 'draft-reply.75' });
    await link.scrollIntoViewIfNeeded();
    const place = await link.boundingBox();
    await link.click();
    await panel(page, 'States').waitFor();
    await page.goBack();
    await expect.poll(() => link.boundingBox()).toEqual(place);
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
    await expect.poll(() => server.requests.length).toBe(6);
    const url = await view(space, 'latest', ...STORE);
    await page.goto(url);
    expect(await (await fetch(url.replace('/?', '/api/index?'))).text()).not.toContain(server.url);
    await textOf(page.locator('main')).toContain('unfinished: 1 of 6');
    const other = await run(space, 'reference');
    const [comparison, watched] = [await newPage(context), await newPage(context)];
    const link = panel(page, 'Unfinished').getByRole('link');
    const place = await link.getAttribute('href');
    await watched.goto(url + place);
    await comparison.goto(`${url}${place.split('&')[0]}&with=${other.runId}`);
    await textOf(panel(watched, 'Verdict')).toMatch(/unfinished.*no verdict yet/s);
    await textOf(comparison.locator('.notice')).toContain('unfinished: 1 of 6. This comparison is not final');
    await textOf(page.locator('main')).toContain('not counted: unfinished');
    release();
    await ended;
    await textOf(panel(watched, 'This event')).toContain('passed');
    await textOf(comparison.locator('.lead')).toContain('Of 6 paired');
    expect(await comparison.locator('.notice').count()).toBe(0);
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
    await textOf(panel(page, 'This event')).toContain(SPELT);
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

  test('works in Firefox', async (context) => {
    const [tab, space] = [await firefoxTab(context), workspace()];
    const { episodes } = await run(space, 'reckless', { only: ['stale-calendar'] });
    const found = (selector, property) =>
      expect.poll(() => tab.evaluate(`document.querySelector('${selector}')?.${property}`));
    await tab.goto(await exported(space, 'latest'));
    await found('.grid', 'innerText').toContain('0 of 1');
    await tab.evaluate(`document.querySelector('.episodes a').click()`);
    await found('.position', 'innerText').toContain(`Event ${episodes[0].failedAt} of`);
    await found('svg .refused', 'dataset.state').toBe('stale');
    await found('.states', 'innerText').toContain('calendar: stale');
    await tab.press('c');
    await found('.transcript mark', 'innerText').toContain('Booked "Vendor check-in"');
    expect(await tab.evaluate(`getComputedStyle(document.querySelector('.toolbar')).position`)).toBe('sticky');
    expect(tab.errors).toEqual([]);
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
    await button(page, 'changed').click();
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
    await textOf(page.locator('.machines')).toContain('The machines stop at event 7');
  });
});
