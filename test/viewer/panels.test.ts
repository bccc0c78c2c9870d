import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import show from '../../src/cli/commands/show.ts';
import { STREAM } from '../../src/fuzz/audited-log.ts';
import { ruleStateTexts } from '../../src/reports/rule-text.ts';
import { scopeFields } from '../../src/reports/scope.ts';
import { holdingAt } from '../../src/viewer/span.ts';
import { workspace } from '../cli/interlock.ts';
import { newPage, view } from './browser.ts';
import { storeIn } from './live.ts';
import { fuzzedLog, run, STORE } from './recorded.ts';

/** `interlock show --at SEQ --json`, without a process for each event. */
async function shownAt({ folder }, { run, episode, conversation }, at) {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  try {
    await show(run ?? conversation, episode, { store: join(folder, 'test.db'), json: true, at });
    return JSON.parse(write.mock.calls.map(([text]) => text).join(''));
  } finally {
    write.mockRestore();
  }
}

/** Runs in the page. It steps through every event with the arrow key, and notes what each panel shows. */
async function readEveryEvent(length) {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const textAt = (selector, within = document) => within.querySelector(selector)?.textContent;
  const drawn = () => new Promise((resolve) => queueMicrotask(resolve));
  const click = (selector, label) =>
    all(`${selector} button`)
      .find(({ textContent }) => label.test(textContent))
      ?.click();
  const lineOf = (element, text) => `${element.dataset.machine} ${text}`.replace(/ \([^(]*(\(.*\))?\)$/, '');
  const stepTo = (at) => {
    dispatchEvent(new KeyboardEvent('keydown', { key: at === 1 ? 'Home' : 'ArrowRight' }));
    return drawn();
  };
  const seen = [];
  for (let at = 1; at <= length; at++) {
    await stepTo(at);
    click('[aria-label=States]', /more$/);
    click('[aria-label=World]', /Mailbox/);
    await drawn();
    seen.push({
      position: textAt('.position'),
      chip: document.querySelector('.chip[aria-pressed=true]').title,
      time: document.querySelector('[aria-label="This event"] time').dateTime,
      states: all('.states tr').map((row) => lineOf(row, textAt('td', row))),
      scopeStates: all('[aria-label=Scope] [data-machine]').map((line) =>
        lineOf(line, line.textContent.replace(/^\w+ /, '')),
      ),
      approved: all('.scope tbody tr').map((row) => row.querySelector('td time')?.dateTime ?? textAt('td', row)),
      mail: all('[data-entry]').map((entry) => JSON.parse(textAt('.formatted code', entry))),
      round: textAt('[aria-label=Tokens] > p'),
      commands: textAt('.commands'),
      charts: [],
    });
  }
  // Each chart gets a pass of its own, since changing the chart costs far more than a step.
  for (const tab of all('.charts .tabs button')) {
    if (!/^(workflow|approval|write|freshness)$/.test(tab.textContent)) continue;
    tab.click();
    for (let at = 1; at <= length; at++) {
      await stepTo(at);
      while (!document.querySelector('.drawing svg')) await new Promise((resolve) => setTimeout(resolve, 10));
      const current = all('.drawing [data-state].current').map(({ dataset }) => dataset.state);
      const instance = textAt('.caption b')?.slice(0, -2);
      seen[at - 1].charts.push({ machine: tab.textContent, instance, current: current.sort() });
    }
  }
  return seen;
}

function linesOf({ episode, workflow = {}, approvals, writes, freshness, gate, restore, rules }) {
  const ruleText = (rule, index) => ruleStateTexts(rule, rules.states[index]).join('; ') || 'in force';
  return [
    ...(episode ? [`episode ${episode}`] : []),
    ...Object.entries(workflow).map(([stage, state]) => `workflow ${stage}: ${state}`),
    ...approvals.map(({ id, tool, state }) => `approval ${id} for ${tool}: ${state}`),
    ...writes.map(({ id, tool, state }) => `write ${id} of ${tool}: ${state}`),
    ...freshness.map(({ resource, state }) => `freshness ${resource}: ${state}`),
    ...(gate ? [`gate ${gate}`] : []),
    ...(restore ? [`restore ${restore.state}`] : []),
    ...(rules?.rules.map((rule, index) => `rule ${rule.name}: ${ruleText(rule, index)}`) ?? []),
  ];
}

function expectChart({ machine, instance, current }, { workflow, approvals, writes, freshness }) {
  if (machine === 'workflow')
    return expect(current).toEqual(
      Object.entries(workflow)
        .map((path) => path.join('.'))
        .sort(),
    );
  if (machine === 'write') {
    // A write that was refused has never left its first state.
    const own = writes.filter(({ tool }) => instance?.startsWith(`${tool} #`)).map(({ state }) => state);
    return expect([...own, 'ready']).toEqual(expect.arrayContaining(current));
  }
  const all = machine === 'approval' ? approvals : freshness;
  const shown = all.find(({ id, resource }) => (id ?? resource) === instance);
  expect(current).toEqual(all.length === 0 ? [] : [shown.state]);
}

const byId = (one, other) => JSON.stringify(one).localeCompare(JSON.stringify(other));

async function expectEveryEvent(page, space, url, place) {
  const query = new URLSearchParams(place);
  const served = await (await fetch(url.replace('/?', `/api/episode?${query}&`))).json();
  await page.goto('about:blank');
  await page.goto(`${url}#${query}`);
  await page.locator('.states').waitFor({ state: 'attached' });
  for (const [index, seen] of (await page.evaluate(readEveryEvent, served.length)).entries()) {
    const at = index + 1;
    const { events, states, world } = await shownAt(space, place, at);
    const { type, data, at: time } = events.at(-1);
    const where = `${query} at ${at}`;
    const lines = linesOf(states);
    expect(seen.position, where).toBe(`Event ${at} of ${served.length}`);
    expect(seen.chip, where).toContain(`Event ${at}:`);
    expect(Date.parse(seen.time), where).toBe(time);
    expect(seen.states.filter((line) => !line.startsWith('stray write')).sort(), where).toEqual(lines.toSorted());
    expect(seen.charts, where).not.toEqual([]);
    for (const chart of seen.charts) expectChart(chart, states);

    expect(lines, where).toEqual(expect.arrayContaining(seen.scopeStates));
    const approval = states.approvals.find(({ id }) => seen.scopeStates[0]?.includes(id));
    if (type.startsWith('approval.')) expect(approval.id, where).toBe(data.id);
    const spelt = ({ lines, time }) => (time ? new Date(JSON.parse(lines[0])).toISOString() : lines.join('\n'));
    if (approval) expect(seen.approved, where).toEqual(expect.arrayContaining(scopeFields(approval.scope).map(spelt)));

    if (!world) continue;
    expect(seen.mail.sort(byId), where).toEqual([...world.mail, ...world.drafts, ...world.sent].sort(byId));
    const entries = holdingAt(served.world.entries, at).map(({ value }) => value);
    expect(entries.sort(byId), where).toEqual(Object.values(world).flat().sort(byId));
    const round = events.findLast(({ data }) => data.telemetry)?.data.telemetry.round;
    expect(seen.round, where).toContain(round === undefined ? 'Before the first round' : `Round ${round}:`);
    expect(seen.commands, where).toContain(`--at ${at}Copy`);
  }
}

test('at every event, every panel shows what "show --at" does', async (context) => {
  const [page, space] = [await newPage(context), workspace()];
  const runs = [await run(space, 'reference'), await run(space, 'reckless', { only: ['stale-calendar'] })];
  const fuzzed = await fuzzedLog(5, ['connector.enabled', 'rules.set', 'backup.restored']);
  await (await storeIn(space)).append(await fuzzed.store.read(STREAM, 0, fuzzed.events.length), false);
  const url = await view(space, ...STORE);
  for (const { runId, episodes } of runs)
    for (const { id } of episodes) await expectEveryEvent(page, space, url, { run: runId, episode: id });
  await expectEveryEvent(page, space, url, { conversation: 'fuzz' });
});
