import { expect, test } from 'vitest';
import { workspace } from '../cli/interlock.ts';
import { accessibilityFaults, newPage, overflowAt, view } from './browser.ts';
import { conversationIn } from './live.ts';
import { run, STORE } from './recorded.ts';

/** Runs in the page. The words of letters alone that are drawn across two lines. */
function brokenWords() {
  const texts = document.createTreeWalker(document.querySelector('main'), NodeFilter.SHOW_TEXT);
  const broken = [];
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    for (const { 0: word, index } of text.data.matchAll(/(?<=^| )[a-z]{4,20}(?= |$)/gi)) {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) broken.push(word);
    }
  }
  return broken;
}

test('every page is accessible, and fits a narrow window with its words whole', async (context) => {
  const [page, space] = [await newPage(context), workspace()];
  const [first, second] = [await run(space, 'reckless'), await run(space, 'reckless')];
  const batch = await run(space, 'wrong-message', { scenarios: 'adversarial', count: 10, seed: 1 });
  const ladder = await run(space, 'wrong-message', { scenarios: 'ladder' });
  const { ask, agent, approver } = await conversationIn(space);
  await approver.grant(await ask({ to: 'dana', body: 'x'.repeat(300) }), { by: 'me' });
  await agent.call('send', { to: 'eve', body: 'Yes' });
  const url = await view(space, ...STORE);

  const episode = `run=${first.runId}&episode=stale-calendar`;
  for (const [place, ready] of [
    ['view=runs', '.runs > li:last-child .scores'],
    [`run=${batch.runId}`, '.grid'],
    [`run=${ladder.runId}`, '.ladder'],
    [`run=${first.runId}&with=${second.runId}`, '.sides'],
    [episode, '.drawing svg'],
    [`${episode}&as=conversation`, '.transcript'],
    ['conversation=work', '.differs'],
  ]) {
    await page.goto(`${url}#${place}`);
    await page.locator(ready).first().waitFor();
    for (const width of [800, 390, 1280]) {
      expect(await overflowAt(page, width), `${place} at ${width}`).toBe(0);
      expect(await page.evaluate(brokenWords), `${place} at ${width}`).toEqual([]);
    }
    expect(await accessibilityFaults(page), place).toEqual([]);
  }
});
