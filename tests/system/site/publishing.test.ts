import { readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import Papa from 'papaparse';
import { describe, expect, it, onTestFinished } from 'vitest';
import { rank } from '../../../src/index.ts';
import { expectNames, expectText, settled, useSite } from '../../support/browser.ts';
import { cli } from '../../support/cli.ts';
import { xlsxOf } from '../../support/documents.ts';
import { chromiumPath } from '../../support/prerequisites.ts';
import { scratchFile } from '../../support/scratch.ts';
import { episode } from '../../support/service.ts';
import { blogWith } from '../../support/sharing.ts';
import { folderOf } from '../../support/task-folders.ts';

const EPISODES = Papa.parse(readFileSync('examples/synthetic-episodes.csv', 'utf8'), {
  header: true,
  dynamicTyping: true,
  skipEmptyLines: true,
}).data;
const LOGO = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><circle cx="4" cy="4" r="4"/></svg>';

/** The console as docs/operators.md leads through it: each call takes the next control that the page sets in bold. */
function followManual(page) {
  const controls = [...readFileSync('docs/operators.md', 'utf8').matchAll(/\*\*(.+?)\*\*/g)].map(([, text]) => text);
  const next = () => ({ name: controls.shift(), exact: true });
  return {
    controls,
    openTab: () => page.getByRole('navigation', { name: 'Console' }).getByRole('link', next()).click(),
    press: () => page.getByRole('button', next()).click(),
    field: () => page.getByLabel(new RegExp(`^${controls.shift()}`)).first(),
    text: () => page.getByText(controls.shift(), { exact: true }),
  };
}

describe.skipIf(!chromiumPath)('a lab that publishes from the console', () => {
  const site = useSite();

  it('brands the site, imports a spreadsheet and embeds a release, which nothing later changes', async () => {
    const page = await site.open('/console', { key: site.key });
    page.on('dialog', (dialog) => dialog.accept());
    const { controls, openTab, press, field, text } = followManual(page);
    const main = page.locator('main');
    const download = async (link) => {
      const [file] = await Promise.all([page.waitForEvent('download'), link.click()]);
      return readFileSync(await file.path());
    };

    await openTab();
    await field().fill('Marsh Lab');
    await field().fill('0a7d5a');
    await field().fill('We study *teams*.');
    await page.getByLabel('Choose a logo').setInputFiles(scratchFile('logo.svg', LOGO));
    await page.locator('[name=showName]').waitFor();
    await press();
    await expectText(page.locator('.masthead .brand'), 'Marsh Lab');

    await openTab();
    await field().fill('Example study');
    await field().selectOption(controls.shift());
    await press();
    await page.waitForURL(/board=example-study/);

    await openTab();
    const rows = [Object.keys(EPISODES[0]), ...EPISODES.map(Object.values)];
    await field().setInputFiles(scratchFile('episodes.xlsx', await xlsxOf(rows)));
    await press();
    await expectText(main, 'Imported 60 episodes');

    await openTab();
    await field().fill('v1');
    await press();
    await text().click();
    const snippet = await field().inputValue();
    const archive = await download(text());

    const context = await site.newContext();
    onTestFinished(() => context.close());
    const blog = await context.newPage();
    await blog.goto(await blogWith(snippet));
    const embed = blog.locator('iframe').contentFrame();
    const { entries } = rank(EPISODES);
    const names = entries.map(({ id }) => id);
    await expect.poll(() => embed.locator('.name').allInnerTexts()).toEqual(names);
    const embedded = await embed.locator('body').innerText();
    for (const expected of ['Marsh Lab', 'Synthetic data', entries[0].conservative.toFixed(2)])
      expect(embedded).toContain(expected);

    const release = await site.open('/releases/example-study/v1');
    await expectNames(release, names);
    const published = await release.locator('main').innerText();

    // A void, then posts that put the last agent first, and new names for it and for the board.
    await openTab();
    await page.getByRole('checkbox', { name: 'Episode 61' }).check();
    await field().fill('Wrong file uploaded');
    await press();
    await expectText(main, 'Voided episode 61');
    expect(controls).toEqual([]);

    const board = site.operator.board('example-study');
    await board.post(EPISODES.map(({ worker, task }) => episode(names[2], worker, 100, { task })));
    await board.update({ title: 'Another title' });
    await page.goto(`/console?board=example-study&tab=agents&edit=${names[2]}`);
    await page.getByLabel('Display name').fill('Renamed');
    await page.getByRole('button', { name: 'Save', exact: true }).click();
    await expectText(main, 'Saved Renamed');
    await page.goto('/?board=example-study');
    await expectText(page.locator('.bars .name').first(), 'Renamed');

    await release.reload();
    await settled(release);
    expect(await release.locator('main').innerText()).toBe(published);
    await blog.reload();
    expect(await embed.locator('body').innerText()).toBe(embedded);
    await page.goto('/console?board=example-study&tab=releases');
    expect((await download(page.getByText('Download the static site'))).equals(archive)).toBe(true);

    const folder = folderOf(unzipSync(archive));
    expect(await cli(['verify', `${folder}/example-study-v1`])).toMatchObject({ code: 0 });
  });
});
