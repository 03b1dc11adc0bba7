import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { expect, it, onTestFinished } from 'vitest';
import { expectText, followMenu, launchBrowser, PHONE_IN_THE_DARK, watchedPage } from '../../support/browser.ts';
import { runPage } from '../../support/manual.ts';
import { chromiumPath } from '../../support/prerequisites.ts';

const PAGE = 'docs/visitors.md';

it.skipIf(!chromiumPath)("the visitor's first page can be followed step by step, on a phone", async () => {
  const { url, outputOf } = await runPage(PAGE);
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await watchedPage(await browser.newContext(PHONE_IN_THE_DARK), url);
  const main = page.locator('main');

  // What the manual sets in bold is to be chosen, and what it quotes is to be seen. The test takes both in order.
  const manual = readFileSync(PAGE, 'utf8')
    .replace(/```.*?```/gs, '')
    .replace(/\s+/g, ' ');
  const [controls, quotes] = [/\*\*(.+?)\*\*/g, /"(.+?)"/g].map((pattern) =>
    [...manual.matchAll(pattern)].map(([, text]) => text),
  );
  const chooseInMenu = () => followMenu(page, controls.shift());
  const nextLink = (within = main) => within.getByRole('link', { name: controls.shift(), exact: true });
  const seeQuote = (within = main) => expectText(within, quotes.shift());
  const figureOf = async (agent) =>
    Number(/[\d.]+/.exec(await page.locator(`tr:has-text("${agent}") td:last-child`).innerText()));

  await page.goto(url + /<http:\/\/127\.0\.0\.1:8787(.*?)>/.exec(manual)[1]);
  await seeQuote();

  await chooseInMenu();
  await page.getByLabel(controls.shift()).fill('accountant');
  const cards = page.locator('.occupation');
  await expect
    .poll(() => cards.locator('h2').allInnerTexts())
    .toEqual(['Accountants and Auditors', 'Business and Financial Operations']);
  await seeQuote(cards.first());
  expect(
    await cards
      .first()
      .getByText(new RegExp(`^${quotes.shift()} \\d+$`))
      .count(),
  ).toBe(6);
  await seeQuote(cards.last());
  const ratings = await cards.last().locator('.estimate').allInnerTexts();
  await nextLink(cards.last()).click();
  await seeQuote();
  await expect.poll(() => page.locator('td.mu').allInnerTexts()).toEqual(ratings.map((rating) => rating.trim()));

  await chooseInMenu();
  await expectText(main, 'Heron 3 is better than Orca 2');
  await seeQuote();
  await page.getByLabel(controls.shift()).selectOption('orca-1');
  await seeQuote();

  await chooseInMenu();
  await expect.poll(() => page.locator('.point-labels text').count()).toBe(6);
  expect(await figureOf('Heron 3')).toBeLessThan(0.7 * (await figureOf('Orca 2')));
  await nextLink().click();
  await expectText(main, 'Mean time');
  expect(await figureOf('Orca 2')).toBeLessThan(await figureOf('Heron 3'));

  await chooseInMenu();
  await chooseInMenu();
  await expectText(main, /Same leader in the bootstrap\s+\d+%/);
  await chooseInMenu();
  const [download] = await Promise.all([page.waitForEvent('download'), nextLink().click()]);
  const rows = Papa.parse(readFileSync(await download.path(), 'utf8'), { header: true, skipEmptyLines: true }).data;
  expect(new Set(rows.map(({ occupation }) => occupation))).toEqual(new Set(['13-2011.00', '13-2051.00']));
  await chooseInMenu();
  await expectText(main, 'the wrong file was uploaded');
  expect(outputOf('verify')).toMatch(/1\s+Orca 2/);
  expect(outputOf('verify')).toContain(await page.locator('.hash').innerText());

  await chooseInMenu();
  await nextLink().click();
  await seeQuote();
  const citation = page.getByLabel(controls.shift(), { exact: true });
  expect(await citation.inputValue()).toMatch(/@\w+\{[\s\S]*\/releases\/demo\/v1/);
  expect([controls, quotes]).toEqual([[], []]);
});
