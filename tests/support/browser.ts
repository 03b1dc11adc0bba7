import { readFileSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { CollabSkillClient } from '../../src/client/index.ts';
import { operatorKey, serve } from './cli.ts';
import { chromiumPath } from './prerequisites.ts';
import { scratchPath } from './scratch.ts';

const AXE = readFileSync('node_modules/axe-core/axe.min.js', 'utf8');

export const DESKTOP = { viewport: { width: 1280, height: 800 }, colorScheme: 'light' };
export const PHONE_IN_THE_DARK = { viewport: { width: 375, height: 740 }, colorScheme: 'dark' };

export const launchBrowser = () =>
  chromium.launch({ executablePath: chromiumPath, args: ['--disable-background-networking', '--disable-gpu'] });

/** The test fails if this page throws, breaks its content security policy, or asks for anything from beyond `origin`. */
export async function watchedPage(context, origin) {
  const page = await context.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
  page.on('request', (request) => request.url().includes(origin) || faults.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return page;
}

/** A real server and Chromium, for the tests of the enclosing suite. `serving` gives the server's `args` and `env`. */
export function useSite(serving = () => ({})) {
  const site = { open, newContext };
  let browser: import('playwright-core').Browser;

  beforeAll(async () => {
    const db = scratchPath('site.db');
    const key = await operatorKey(db);
    const server = await serve(db, await serving());
    Object.assign(site, server, { db, key, operator: new CollabSkillClient({ url: server.url, key }) });
    browser = await launchBrowser();
  });
  afterAll(() => Promise.all([browser?.close(), site.stop?.()]));

  async function newContext({ key, ...device } = {}) {
    const context = await browser.newContext({
      ...DESKTOP,
      ...device,
      baseURL: site.url,
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    if (key) await context.addInitScript((secret) => sessionStorage.setItem('collabskill-key', secret), key);
    return context;
  }

  async function open(path, { before, ...options } = {}) {
    const page = await watchedPage(await newContext(options), site.url);
    await before?.(page);
    await page.goto(path);
    await settled(page);
    return page;
  }

  return site;
}

export async function settled(page) {
  await page.waitForLoadState('networkidle', { timeout: 100_000 });
  await page.waitForFunction(
    () => document.querySelector('h1, [role=alert]') && !document.querySelector('.waiting, [aria-busy=true]'),
    null,
    { timeout: 100_000 },
  );
}

/** Clicks these links of the header in turn, such as a question and then one of its pages. */
export async function followMenu(page, ...names) {
  for (const name of names) await page.getByRole('banner').getByRole('link', { name, exact: true }).click();
}

/** Waits for the text, since pages fill in as their answers arrive. */
export const expectText = (locator, text) => expect.poll(() => locator.innerText()).toMatch(text);

export const expectNames = (page, names) =>
  expect.poll(() => page.locator('.bars .name').allInnerTexts()).toEqual(names);

export async function expectUsable(page) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(`${AXE}; undefined`);
  // Every rule runs. Describing what passes would take longer than checking it.
  const violations = () =>
    page.evaluate(async () =>
      (await axe.run({ resultTypes: ['violations'] })).violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    );
  // A part that is being loaded again is dimmed for a moment.
  await expect.poll(violations).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}

/** What a chat app shows for a link. */
export async function previewOf(url) {
  const served = await (await fetch(url)).text();
  const [title, description] = ['title', 'description'].map((name) => served.match(`og:${name}" content="(.*)"`)[1]);
  return { title, description };
}
