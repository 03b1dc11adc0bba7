import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { expectNames, expectText, expectUsable, PHONE_IN_THE_DARK, useSite } from '../../support/browser.ts';
import { cli } from '../../support/cli.ts';
import { chromiumPath } from '../../support/prerequisites.ts';
import { episode } from '../../support/service.ts';

describe.skipIf(!chromiumPath)('a visitor', () => {
  const site = useSite();

  async function boardOf(id, episodes) {
    await site.operator.createBoard({ id });
    await site.operator.board(id).post(episodes);
    return site.operator.board(id);
  }

  it('sees the demo until main has an episode, and can switch back to it', async () => {
    const page = await site.open('/');
    await expectText(page.locator('h1'), 'Demo board');
    await site.operator.board().post(episode('first', 'h', 50));
    await page.reload();
    await expectNames(page, ['first']);
    expect(await page.locator('main').innerText()).not.toContain('Synthetic');
    await page.getByLabel('Board', { exact: true }).selectOption('demo');
    await expectText(page.locator('main'), /Synthetic data[\s\S]*Heron 3/);
  });

  it('sees a bar that is solid to the ranked score and faded on to μ', async () => {
    const board = await boardOf('bars', [episode('A', 'h', 30)]);
    await board.putAgent('A', { name: 'Alpha', model: 'alpha-large' });
    const page = await site.open('/?board=bars');
    await expectText(
      page.locator('.bars tbody tr'),
      /1\s+Alpha Provisional\s+alpha-large\s+7\.55\s+10\.00\s+0\.82\s+1\s/,
    );
    const [solid, faded] = await Promise.all(
      ['.solid', '.faded'].map((part) => page.locator(`.bars ${part}`).boundingBox()),
    );
    expect(solid.width / (solid.width + faded.width)).toBeCloseTo(1 - (3 * Math.sqrt(2 / 3)) / 10, 2);
  });

  it('sees ties, groups that nobody links, and agents with no rank', async () => {
    const board = await boardOf('ties', [episode('B', 'h', 3), episode('A', 'h', 3), episode('C', 'i', 0)]);
    await board.putAgent('idle');
    const page = await site.open('/?board=ties');
    expect(await page.locator('td.rank').allInnerTexts()).toEqual(['1', '1', '3']);
    await expectText(
      page.locator('main'),
      /\[A, B\] \[C\][\s\S]*The lead is not settled[\s\S]*Tied with[\s\S]*no counted episode: idle/,
    );
  });

  it('keeps model, search and filters in the URL', async () => {
    const page = await site.open('/?board=demo');
    await page.getByRole('link', { name: 'Calibrated' }).click();
    await page.getByRole('button', { name: 'Filters' }).click();
    await page.getByLabel('Occupation').selectOption('23');
    await page.getByLabel('Completed from').fill('2026-02-01');
    await page.getByLabel('Search').fill('orca');
    await page.waitForURL('/?board=demo&model=calibrated&occupation=23&from=2026-02-01&search=orca');

    await page.reload();
    const question = { model: 'calibrated', occupation: '23', from: '2026-02-01', search: 'orca' };
    const { entries } = await site.operator.board('demo').leaderboard(question);
    await expectNames(page, ['Orca 2', 'Orca 1']);
    expect(await page.locator('td.mu').allInnerTexts()).toEqual(entries.map(({ mu }) => mu.toFixed(2)));
    await page.goBack();
    await expect.poll(() => page.getByLabel('Completed from').inputValue()).toBe('');
  });

  it('gets from the top of the page to an agent by keyboard', async () => {
    const page = await site.open('/?board=demo');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    for (let presses = 0; presses < 10 && !(await page.locator('.name:focus').count()); presses++)
      await page.keyboard.press('Tab');
    const name = await page.locator('.name:focus').innerText();
    await page.keyboard.press('Enter');
    await expectText(page.locator('main:focus h1'), name);
  });

  it('is told why an agent fell without playing', async () => {
    await boardOf('why', [episode('A', 'h', 3), episode('B', 'h', 3)]);
    const page = await site.open('/agents/A?board=why');
    await page.getByRole('link', { name: 'Since its last episode' }).click();
    await expectText(
      page.locator('main'),
      /From −1\.45 to −1\.62\s+Its own episodes\s+0\.00[\s\S]*Everything else\s+−0\.17[\s\S]*B with w-\w+ scored 3/,
    );
  });

  it('downloads the ledger and verifies it with the hash on the page', async () => {
    const page = await site.open('/transparency?board=demo');
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('link', { name: 'Download the ledger' }).click(),
    ]);
    expect((await cli(['verify', await download.path(), '--hash', await page.locator('.hash').innerText()])).code).toBe(
      0,
    );
  });

  it('downloads just the episodes in view, with a key from a private board too', async () => {
    const board = await boardOf('closed', [episode('A', 'h', 11), episode('B', 'h', 22)]);
    await board.update({ visibility: 'private' });
    const page = await site.open('/episodes?board=closed&agent=B', { key: site.key });
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('link', { name: 'CSV' }).click(),
    ]);
    expect(readFileSync(await download.path(), 'utf8')).toMatch(/^number,.*\r\n3,counted,B,.*,22,.*\r\n$/);
  });

  it('pages and searches 1,128 agents and 100,000 workers', async () => {
    const board = await boardOf('large', []);
    for (let start = 0; start < 100_000; start += 10_000) {
      const at = (index) => start + index;
      await board.post(
        Array.from({ length: 10_000 }, (_, index) =>
          episode(`a${at(index) % 1128}`, `w${at(index)}`, (at(index) * 37) % 101),
        ),
      );
    }
    const page = await site.open('/workers?board=large&page=2000', PHONE_IN_THE_DARK);
    await expectText(page.locator('.pager'), '99,951–100,000 of 100,000');
    await page.getByRole('link', { name: 'Agents', exact: true }).click();
    await expectText(page.locator('.pager'), '1–50 of 1,128');
    expect(await page.locator('.bars tbody tr').count()).toBe(50);
    await page.getByLabel('Search').fill('a1127');
    await expectNames(page, ['a1127']);
    await expectUsable(page);
  });
});
