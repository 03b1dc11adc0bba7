import { readFileSync } from 'node:fs';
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

  it('sees the demo until main has an episode, while a link copied from the demo stays on it', async () => {
    const page = await site.open('/');
    await expectText(page.locator('h1'), 'Demo board');
    const links = [page.url(), await page.getByRole('link', { name: 'Heron 3' }).getAttribute('href')];
    await site.operator.board().post(episode('first', 'h', 50));
    await page.reload();
    await expectNames(page, ['first']);
    expect(await page.locator('main').innerText()).not.toContain('Synthetic');
    await page.getByLabel('Board', { exact: true }).selectOption('demo');
    await expectText(page.locator('main'), /Synthetic data[\s\S]*Heron 3/);
    for (const link of links) await expectText((await site.open(link)).locator('main'), /Synthetic data[\s\S]*Heron 3/);
  });

  it('on a phone sees the leader on the first screen, and the whole title of the board', async () => {
    for (const board of ['demo', 'main']) {
      const page = await site.open(`/?board=${board}`, PHONE_IN_THE_DARK);
      const { y, height } = await page.locator('.bars tbody tr').first().boundingBox();
      expect(y + height).toBeLessThan(PHONE_IN_THE_DARK.viewport.height);
      const spare = await page.getByLabel('Board', { exact: true }).evaluate((select) => {
        const canvas = document.createElement('canvas').getContext('2d');
        const { fontSize, fontFamily } = getComputedStyle(select);
        canvas.font = `${fontSize} ${fontFamily}`;
        return select.clientWidth - canvas.measureText(select.selectedOptions[0].text).width;
      });
      // The padding and the arrow.
      expect(spare).toBeGreaterThan(36);
    }
  });

  it('keeps a header of the same height, and the leader in sight, under a long site name and board title', async () => {
    await site.operator.createBoard({
      id: 'wordy',
      title: 'Agents at work in the county’s offices, '.repeat(5).trim(),
    });
    for (const device of [DESKTOP, PHONE_IN_THE_DARK]) {
      const page = await site.open('/?board=demo', device);
      const { height } = await page.getByRole('banner').boundingBox();
      await page.locator('.brand span').evaluate((name) => name.append(' of the Institute for Work'.repeat(4)));
      const leader = await page.locator('.bars tbody tr').first().boundingBox();
      expect(leader.y + leader.height).toBeLessThan(device.viewport.height);
      await page.getByLabel('Board', { exact: true }).selectOption('wordy');
      await expectText(page.locator('h1'), 'Agents at work');
      expect((await page.getByRole('banner').boundingBox()).height).toBe(height);
      await expectUsable(page);
    }
  });

  it('is shown where a page belongs, and goes through the navigation by keyboard', async () => {
    const page = await site.open('/agents/orca-2?board=demo', PHONE_IN_THE_DARK);
    const current = () => page.getByRole('banner').locator('[aria-current]').allInnerTexts();
    expect(await current()).toEqual(['Who is best?']);
    await page.locator('.brand').focus();
    for (const key of ['Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    await expect.poll(current).toEqual(['Can I trust it?', 'Method']);

    await page.goto('/transparency?board=demo');
    const rightEdge = () => page.locator('[aria-current=page]').evaluate((link) => link.getBoundingClientRect().right);
    await expect.poll(rightEdge).toBeLessThan(PHONE_IN_THE_DARK.viewport.width);
  });

  it('is not promised that the demo will give way, when main is private', async () => {
    await site.operator.board().update({ visibility: 'private' });
    const page = await site.open('/');
    await expectText(page.locator('h1'), 'Demo board');
    expect(await page.locator('main').innerText()).not.toMatch(/until/);
  });

  it('can read Head to head on a phone, whatever the names', async () => {
    await boardOf('long', [episode('Wide'.repeat(40), 'h', 50), episode('B', 'h', 40), episode('C', 'h', 30)]);
    const page = await site.open('/matrix?board=long', PHONE_IN_THE_DARK);
    const name = await page.locator('.matrix tbody th').first().boundingBox();
    const cell = await page.locator('.matrix tbody td').nth(2).boundingBox();
    expect(name.height).toBeLessThan(120);
    expect(name.x + name.width).toBeLessThan(cell.x);
    expect(cell.x + cell.width).toBeLessThan(PHONE_IN_THE_DARK.viewport.width);
  });

  it('changes the first agent on Compare, and the second stays', async () => {
    const page = await site.open('/compare?board=demo');
    const second = await page.getByLabel('Second agent').inputValue();
    await page.getByLabel('First agent').selectOption('orca-1');
    await expectText(page.locator('.duel h2'), 'Orca 1 is better than');
    expect(await page.getByLabel('Second agent').inputValue()).toBe(second);
  });

  it('filters by any occupation, by title', async () => {
    const page = await site.open('/?board=demo&occupation=13-2051');
    await expectText(page.locator('.slice'), 'Financial and Investment Analysts');
    await page.getByRole('button', { name: 'Filters' }).click();
    const option = page.getByRole('option', { name: 'Accountants and Auditors' });
    await page.getByLabel('Occupation').selectOption({ label: await option.textContent() });
    await expectText(page.locator('.slice'), 'Accountants and Auditors');
    const { episodes } = await site.operator
      .board('demo')
      .episodes({ occupation: '13-2011', status: 'counted', limit: 500 });
    await expectText(page.locator('.legend'), `${episodes.filter(({ solo }) => !solo).length} episodes, up to`);
  });

  it('keeps a slice from page to page, and each page and its preview name it', async () => {
    const name = 'Legal, as of entry 305, paper’s parameters';
    const page = await site.open('/?board=demo&occupation=23&asOf=305&model=collabskill');
    const score = await page.locator('.bars tr:has-text("Marmot") .score').innerText();
    await page.getByRole('link', { name: 'Marmot' }).click();
    await expectText(page.locator('.figures'), score);
    const stops = [
      ['Who is best?', 'Compare', name],
      ['Can I trust it?', 'Robustness', name],
      ['Can I trust it?', 'Episodes', 'Legal, as of entry 305'],
      ['Can I trust it?', 'Transparency', 'as of entry 305'],
      ['Who is best?', 'Leaderboard', name],
    ];
    for (const [question, item, expected] of stops) {
      await followMenu(page, question, item);
      await expect.poll(() => page.title()).toMatch(new RegExp(`^${item} · Demo board · ${expected} · `));
      await expectText(page.locator('.slice strong'), expected);
      expect((await previewOf(page.url())).title).toBe(await page.title());
    }
    await page.getByRole('link', { name: 'Reset' }).click();
    await page.waitForURL('/?board=demo');
  });

  it('sees the rank that an agent had at an earlier entry', async () => {
    const rounds = (agent, score, length) =>
      Array.from({ length }, (_, at) => episode(agent, `w${at}`, score + (at % 3)));
    const board = await boardOf('then', [...rounds('A', 60, 9), ...rounds('B', 50, 9)]);
    const { sequence } = await board.leaderboard();
    await board.post(rounds('C', 90, 9));
    const path = `/agents/A?board=then&asOf=${sequence}`;
    await expectText(
      (await site.open(path)).locator('main'),
      new RegExp(`as of entry ${sequence}[\\s\\S]*Rank\\s+1 of 2`),
    );
    await expect.poll(async () => (await previewOf(site.url + path)).description).toMatch(/as of entry.*ranks 1 of 2/);
    await expect
      .poll(async () => (await previewOf(`${site.url}/agents/A?board=then`)).description)
      .toMatch('ranks 2 of 3');
  });

  it('is told in a link preview and in the feed that a board is simulated', async () => {
    await site.operator.createBoard({ id: 'sim', kind: 'simulated' });
    await site.operator.board('sim').post(episode('A', 'h', 50));
    for (const path of ['/', '/agents/A'])
      expect((await previewOf(`${site.url}${path}?board=sim`)).description).toMatch(/^Simulated workers/);
    const feed = await (await fetch(`${site.url}/api/v1/boards/sim/feed.atom`)).text();
    expect(feed).toMatch(/\(simulated workers\)[\s\S]*Simulated workers: A enters/);
  });

  it('follows Transparency to the regraded episodes, and sees each change of model', async () => {
    const board = await boardOf('changed', [episode('A', 'h', 11), episode('A', 'i', 22)]);
    await board.regrade(3, 33, 'Misread');
    await board.update({ model: 'collabskill', reason: 'To match the paper' });
    const page = await site.open('/transparency?board=changed');
    await expectText(
      page.getByLabel('The model over time'),
      /Calibrated[\s\S]*Paper’s parameters[\s\S]*To match the paper/,
    );
    await page.locator('.figures .card:has-text("Regraded") a').click();
    await expect
      .poll(() => page.locator('tbody tr').allInnerTexts())
      .toEqual([expect.stringContaining('Regraded to 33')]);
  });

  it('sees a bar that is solid to the ranked score and faded on to μ', async () => {
    const board = await boardOf('bars', [episode('A', 'h', 30)]);
    await board.putAgent('A', { name: 'Alpha', model: 'alpha-large' });
    const page = await site.open('/?board=bars&model=collabskill');
    await expectText(
      page.locator('.bars tbody tr'),
      /1\s+Alpha Provisional\s+alpha-large\s+7\.55\s+10\.00\s+0\.82\s+1\s*$/,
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
      /lead is not settled.*form 2 groups with no worker in common[\s\S]*Tied with[\s\S]*\[A, B\] \[C\][\s\S]*no counted episode: idle/,
    );
  });

  it('keeps model, search and filters in the URL', async () => {
    const page = await site.open('/?board=demo');
    await page.getByRole('link', { name: 'Paper’s parameters' }).click();
    await page.getByRole('button', { name: 'Filters' }).click();
    await page.getByLabel('Occupation').selectOption('23');
    await page.getByLabel('Completed from').fill('2026-02-01');
    await page.getByLabel('Search').fill('orca');
    await page.waitForURL('/?board=demo&occupation=23&from=2026-02-01&model=collabskill&search=orca');

    await page.reload();
    const question = { model: 'collabskill', occupation: '23', from: '2026-02-01', search: 'orca' };
    const { entries } = await site.operator.board('demo').leaderboard(question);
    await expectNames(page, ['Orca 2', 'Orca 1']);
    expect(await page.locator('td.mu').allInnerTexts()).toEqual(entries.map(({ mu }) => mu.toFixed(2)));
    await page.goBack();
    await page.getByRole('button', { name: 'Filters (1)' }).click();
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
    const page = await site.open('/agents/A?board=why&model=collabskill');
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
    await followMenu(page, 'Leaderboard');
    await expectText(page.locator('.pager'), '1–50 of 1,128');
    expect(await page.locator('.bars tbody tr').count()).toBe(50);
    await page.getByRole('button', { name: 'Filters' }).click();
    await page.getByLabel('Search').fill('a1127');
    await expectNames(page, ['a1127']);
    await expectUsable(page);
  });
});
