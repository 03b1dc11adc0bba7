import { describe, expect, it } from 'vitest';
import {
  DESKTOP,
  expectNames,
  expectText,
  expectUsable,
  followMenu,
  PHONE_IN_THE_DARK,
  previewOf,
  useSite,
} from '../../support/browser.ts';
import { chromiumPath } from '../../support/prerequisites.ts';
import { episode } from '../../support/service.ts';

/** Synthetic: A is far ahead of B. Entries 2 to 13. */
const played = () =>
  Array.from({ length: 12 }, (_, at) => episode('AB'[at % 2], `w${at % 3}`, (at % 2 ? 40 : 80) + (at % 5)));

describe.skipIf(!chromiumPath)('releases', () => {
  const site = useSite();

  async function boardNamed(id) {
    await site.operator.createBoard({ id, title: 'First title' });
    const board = site.operator.board(id);
    await board.post(played());
    return board;
  }

  it('an operator publishes exactly what was previewed, after confirming it', async () => {
    const board = await boardNamed('console');
    const page = await site.open('/console?tab=releases&board=console', { key: site.key });
    await expectNames(page, ['A', 'B']);
    await board.post(episode('Late', 'w0', 99));

    const name = page.getByRole('textbox', { name: /^Name/ });
    const publish = (answer) => {
      page.once('dialog', (dialog) => dialog[answer]());
      return page.getByRole('button', { name: 'Publish release' }).click();
    };
    await page.getByRole('textbox', { name: /^Notes/ }).fill('**Bold** <script>');
    await name.fill('a b');
    await page.getByRole('button', { name: 'Publish release' }).click();
    await expect.poll(() => name.getAttribute('aria-invalid')).toBe('true');
    await name.fill('declined');
    await publish('dismiss');
    await name.fill('v1.0');
    await publish('accept');
    await expectText(page.locator('form [role=status]'), `${site.url}/releases/console/v1.0`);
    expect(await board.releases()).toMatchObject([{ name: 'v1.0', sequence: 13 }]);
    await page.getByText('Changes since v1.0').click();
    await name.fill('V1.0');
    await page.getByRole('button', { name: 'Publish release' }).click();
    await expectText(page.locator('main'), /“Name” is taken/);
    await expectUsable(page);

    await page.getByRole('link', { name: 'v1.0' }).click();
    await expectText(page.locator('.markdown'), 'Bold <script>');
    await expectNames(page, ['A', 'B']);
  });

  it('a visitor sees the names and title of then, on every page that the release leads to', async () => {
    const board = await boardNamed('cited');
    const { citation } = await board.createRelease({ name: 'v1' });
    await board.putAgent('A', { name: 'Renamed' });
    await board.regrade(2, 1, 'Appeal');
    await board.update({ title: 'Second title' });

    const page = await site.open('/?board=cited');
    await expectNames(page, ['Renamed', 'B']);
    await page.getByRole('link', { name: 'v1' }).click();
    await page.waitForURL('/releases/cited/v1');
    await expectNames(page, ['A', 'B']);
    expect(await page.title()).toMatch(/^Release v1 · First title · /);
    expect(await previewOf(page.url())).toMatchObject({
      title: await page.title(),
      description: expect.stringMatching(/1\. A .*2\. B/),
    });
    await page.getByRole('button', { name: 'Copy: BibTeX' }).click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(citation.bibtex);

    await page.getByRole('link', { name: 'A', exact: true }).click();
    await expectText(page.locator('.heading'), /First title\s+A [\s\S]*Showing: release v1/i);
    await expectText(page.locator('main'), 'Why the rating moved');
    for (const path of ['/episodes/2', '/transparency', '/compare', '/episodes', '/tasks']) {
      const address = `${site.url}${path}?board=cited&release=v1&a=A&b=B`;
      const shown = await site.open(address);
      const words = JSON.stringify([await shown.locator('main').innerText(), await previewOf(address)]);
      expect(words).toContain('release v1');
      expect(words).not.toMatch(/Renamed|Second title|Appeal/i);
    }

    await followMenu(page, 'Who is best?');
    await page.getByRole('button', { name: 'Filters' }).click();
    await page.getByRole('combobox', { name: 'Release' }).selectOption('');
    await expectNames(page, ['Renamed', 'B']);
    expect((await fetch(`${site.url}/releases/cited/v2`)).status).toBe(404);
  });

  it.each([
    ['/releases', /Synthetic data[\s\S]*v2[\s\S]*v1/],
    ['/releases/demo/v2', /Changes since v1[\s\S]*Pika Preview\s+New[\s\S]*Entry \d+ records it/],
  ])('%s passes axe on a desktop and on a phone in the dark', async (path, content) => {
    const page = await site.open(path, DESKTOP);
    await expectText(page.locator('main'), content);
    await expectUsable(page);
    await page.setViewportSize(PHONE_IN_THE_DARK.viewport);
    await page.emulateMedia({ colorScheme: 'dark' });
    await expectUsable(page);
  });
});
