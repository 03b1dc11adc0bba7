import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { unzipSync } from 'fflate';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { DESKTOP, expectUsable, PHONE_IN_THE_DARK, useSite, watchedPage } from '../../support/browser.ts';
import { cli } from '../../support/cli.ts';
import { scratchPath } from '../../support/scratch.ts';
import { blogWith, sampleEpisodes } from '../../support/sharing.ts';

const site = useSite();
const LOGO = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><circle cx="4" cy="4" r="4"/></svg>';
let names = [];

beforeAll(async () => {
  const board = site.operator.board();
  await site.operator.call('PATCH /api/v1/site', { body: { name: 'Marsh Lab', accent: '#ffee88', logo: btoa(LOGO) } });
  await board.update({ title: 'Birds "&" <people>' });
  await board.post(sampleEpisodes());
  await board.putAgent('Jay', { name: `Jay-${'long'.repeat(20)}` });
  await board.createRelease({ name: 'v0', asOf: 50 });
  await board.createRelease({ name: 'v1', notes: '# Findings\n\n| a | b |\n| - | - |\n| 1 | 2 |' });
  names = (await board.leaderboard({ release: 'v1' })).entries.map(({ name }) => name);
});

it('gives HTML that shows the board in a page of another origin, where the front page is refused', async () => {
  const page = await site.open('/');
  await page.getByText('Embed', { exact: true }).click();
  await page.getByLabel('Theme').selectOption('dark');
  await page.getByLabel('Rows').selectOption('3');
  const field = page.getByLabel('HTML for your page', { exact: true });
  await expect.poll(() => field.inputValue()).toContain('/embed?board=main&amp;theme=dark&amp;limit=3"');
  await expectUsable(page);

  const context = await site.newContext({ viewport: { width: 375, height: 900 } });
  onTestFinished(() => context.close());
  const blog = await context.newPage();
  await blog.goto(await blogWith(`${await field.inputValue()}<iframe src="${site.url}/"></iframe>`));
  expect(await blog.locator('iframe').first().getAttribute('title')).toBe('Leaderboard: Birds "&" <people>');
  const [embed, front] = [0, 1].map((at) => blog.locator('iframe').nth(at).contentFrame());
  await expect.poll(() => embed.locator('.name').allInnerTexts()).toEqual(names.slice(0, 3));
  const looks = () =>
    embed.locator('body').evaluate((body) => [getComputedStyle(body).backgroundColor, body.scrollHeight - innerHeight]);
  await expect.poll(looks).toEqual(['rgb(22, 26, 34)', 0]);
  expect(await front.locator('#app').count()).toBe(0);

  const [opened] = await Promise.all([context.waitForEvent('page'), embed.getByRole('link').click()]);
  await expect.poll(() => opened.url()).toBe(`${site.url}/?board=main`);
});

it('has an embed that is usable from 320 pixels, in both themes', async () => {
  for (const device of [DESKTOP, { viewport: { width: 320, height: 600 }, colorScheme: 'dark' }])
    await expectUsable(await site.open('/embed?release=v1', device));
});

it('exports a site that works from the disk, and asks for nothing', async () => {
  const folder = scratchPath('export');
  expect((await cli(['releases', 'export', 'v1', '--out', folder, '--url', site.url])).code).toBe(0);
  const address = String(pathToFileURL(join(folder, 'index.html')));
  for (const device of [
    DESKTOP,
    PHONE_IN_THE_DARK,
    { ...DESKTOP, colorScheme: 'dark' },
    { ...PHONE_IN_THE_DARK, colorScheme: 'light' },
  ]) {
    const page = await watchedPage(await site.newContext(device), address);
    await page.goto(address);
    expect(await page.locator('.name').allInnerTexts()).toEqual(names);
    expect(await page.locator('img').evaluate((logo) => logo.naturalWidth)).toBeGreaterThan(0);
    const links = await page.locator('a').evaluateAll((all) => all.map(({ href }) => href));
    expect(links.filter((link) => !existsSync(fileURLToPath(link)))).toEqual([]);
    await expectUsable(page);
  }
});

it("offers a release's embed and download on its page and in the console", async () => {
  for (const [path, options] of [
    ['/releases/main/v1', PHONE_IN_THE_DARK],
    ['/console?tab=releases', { key: site.key }],
  ]) {
    const page = await site.open(path, options);
    await page.getByText('Embed', { exact: true }).first().click();
    expect(await page.getByLabel('HTML for your page', { exact: true }).inputValue()).toContain(
      'board=main&amp;release=v1',
    );
    await expectUsable(page);
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('link', { name: 'Download the static site' }).first().click(),
    ]);
    expect(Object.keys(unzipSync(readFileSync(await download.path())))).toContain('main-v1/index.html');
  }
});
