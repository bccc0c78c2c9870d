import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { lacking } from '../events/locations.ts';

/** The first of these programs that is on PATH. */
export const findProgram = (...names) =>
  names
    .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);

// The shell is the same engine without a window's own controls, which cost more to open than a test's page.
const CHROMIUM = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome', 'chrome.exe'];
const executablePath = process.env.INTERLOCK_TEST_CHROMIUM || findProgram(...CHROMIUM);

/** One browser serves all the files of a worker, and ends with it. */
let launched;

/** Runs in the page, so that a test does not sit out its pauses between requests and before a button works. */
function hurryTimers() {
  const { setTimeout } = window;
  window.setTimeout = (work, ms = 0, ...rest) => setTimeout(work, ms <= 1000 ? ms / 4 : ms, ...rest);
}

/** A page whose test fails on any script error or breach of the security policy. */
export async function newPage(context, { hasRealTimers, ...options } = {}) {
  if (!executablePath) return lacking(context, 'Chromium on PATH, or its path in INTERLOCK_TEST_CHROMIUM');
  launched ??= chromium.launch({ executablePath });
  const page = await (await launched).newPage({ viewport: { width: 1366, height: 768 }, ...options });
  if (!hasRealTimers) await page.addInitScript(hurryTimers);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.text().includes('Content Security Policy') && errors.push(message.text()));
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  return page;
}

/** Starts `interlock view` in a workspace, and gives its URL. It must stop cleanly at the end of the test. */
export async function view({ warm }, ...args) {
  const { child, ended } = warm(['view', ...args, '--json']);
  const [text] = await Promise.race([once(child.stdout, 'data'), ended.then(({ stdout }) => [stdout])]);
  const { url, error } = JSON.parse(text);
  if (error) throw new Error(error);
  onTestFinished(async () => {
    child.kill('SIGINT');
    expect((await ended).code).toBe(0);
  });
  return url;
}

export const textOf = (locator) => expect.poll(() => locator.innerText());
export const panel = (page, name) => page.getByRole('region', { name, exact: true });
export const button = (page, name) => page.getByRole('button', { name, exact: true });

/** What axe finds serious or critical in the page as it stands, in light and in dark. */
export async function accessibilityFaults(page) {
  // The page's security policy does not apply to what a test evaluates.
  await page.evaluate(axe.source);
  const faults = [];
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'], preload: false }));
    for (const { id, nodes } of violations.filter(({ impact }) => impact === 'serious' || impact === 'critical'))
      faults.push(...nodes.map(({ html }) => `${colorScheme}, ${id}: ${html.slice(0, 200)}`));
  }
  return faults;
}

/** By how many pixels the page is wider than a window of this width. */
export async function overflowAt(page, width) {
  await page.setViewportSize({ width, height: 800 });
  return page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
}
