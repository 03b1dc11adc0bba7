import { describe, expect, it } from 'vitest';
import { expectNames, expectText, followMenu, useSite } from '../../support/browser.ts';
import { chromiumPath } from '../../support/prerequisites.ts';
import { episode } from '../../support/service.ts';

/** Synthetic luck, from −5 to 5. */
const luck = (at) => ((at * 7) % 11) - 5;
const times = (length, make) => Array.from({ length }, (_, at) => make(at));

describe.skipIf(!chromiumPath)('what the site says of a ranking', () => {
  const site = useSite();

  async function open(id, episodes) {
    await site.operator.createBoard({ id });
    await site.operator.board(id).post(episodes);
    return site.open(`/?board=${id}`);
  }

  async function visit(page, question, item) {
    await followMenu(page, question, item);
    await expect.poll(() => page.title()).toContain(item);
  }

  it('is one verdict on every page, with the warning of unlinked groups and no promise that cannot come true', async () => {
    const page = await open('apart', [
      ...times(40, (at) => episode('A', `a${at % 8}`, 62 + 3 * luck(at % 8) + luck(at))),
      ...times(40, (at) => episode('B', `b${at % 8}`, 58 + 3 * luck(at % 8) + luck(at + 3))),
    ]);
    const verdict = await page.locator('.verdict').innerText();
    expect(verdict).toMatch(/^A ranks first, but the lead is not settled/);
    for (const links of [
      ['Who is best?', 'Head to head'],
      ['Can I trust it?', 'Robustness'],
    ]) {
      await visit(page, ...links);
      await expectText(page.locator('.verdict'), verdict);
      await expectText(page.getByLabel('Cautions'), 'No worker links these 2 groups');
    }
    await visit(page, 'Who is best?', 'Compare');
    await expectText(page.locator('.duel'), /Statistically tied[\s\S]*Only episodes with shared workers/);
    expect(await page.locator('.duel').innerText()).not.toMatch(/about \d/);
  });

  it('names the direction of a gap, and says why a strong newcomer ranks low', async () => {
    const page = await open('newcomer', [
      ...times(60, (at) => episode('Veteran', `w${at % 12}`, 65 + 3.4 * luck(at))),
      ...times(60, (at) => episode('Laggard', `w${at % 12}`, 40 + 3.4 * luck(at + 4))),
      ...times(3, (at) => episode('Newcomer', `w${at}`, 79 + at)),
    ]);
    await expectNames(page, ['Veteran', 'Newcomer', 'Laggard']);
    await expectText(page.locator('.verdict'), /real gap in favour of Newcomer.*from 3 episodes, is less certain/);
    const [veteran, newcomer] = await Promise.all(
      [0, 1].map((row) => page.locator('.bars .faded').nth(row).boundingBox()),
    );
    expect(veteran.width).toBeGreaterThan(10);
    expect(newcomer.width).toBeGreaterThan(2 * veteran.width);

    await page.getByRole('link', { name: 'Veteran' }).click();
    await expectText(
      page.locator('main'),
      /A real gap: Newcomer is better[\s\S]*from 3 episodes its rating is less certain/,
    );
    await page.getByRole('link', { name: 'Newcomer', exact: true }).click();
    await expectText(
      page.locator('main > div .notice').first(),
      'expected to score more than Veteran, but ranks lower',
    );
  });

  it('says when choice moved a rating', async () => {
    // The two agents are alike, and skilled workers use Favoured three times in four.
    const page = await open(
      'choice',
      times(240, (at) => {
        const [worker, round] = [at % 60, Math.floor(at / 60)];
        const isSkilled = worker < 30;
        return episode(
          isSkilled === round > 0 ? 'Favoured' : 'Other',
          `w${worker}`,
          (isSkilled ? 75 : 45) + 4 * luck(at),
        );
      }),
    );
    const sentence = /Favoured’s rating is [\d.]+ points lower to allow for choice: it tended to get stronger workers/;
    await expectText(page.getByLabel('Allowances'), sentence);
    await page.getByRole('link', { name: 'Favoured' }).click();
    await expectText(page.locator('main:has(.figures)'), sentence);
  });

  it('says when practice moved a rating', async () => {
    // The two agents are alike, workers gain 6 points a day, and Late is used mostly on the last days.
    const page = await open(
      'practice',
      times(180, (at) => {
        const day = Math.floor(at / 30);
        const agent = day + (at % 3) > 3 ? 'Late' : 'Early';
        return episode(agent, `w${at % 30}`, 45 + 6 * day + luck(at), { completedAt: `2026-03-0${day + 1}` });
      }),
    );
    await expectText(page.getByLabel('Allowances'), /Late’s rating is [\d.]+ points lower to allow for practice/);
  });

  it('says when the tasks no longer tell agents apart', async () => {
    const page = await open(
      'ceiling',
      times(50, (at) => episode(`a${at % 2}`, `w${at % 5}`, at < 41 ? 100 : 70)),
    );
    await expectText(
      page.locator('.verdict + .notice'),
      '82% of the scores are 100, so these tasks no longer tell agents apart',
    );
  });

  it("shows only the paper's figures once the visitor asks for them", async () => {
    const page = await site.open('/?board=demo');
    await page.getByRole('link', { name: 'Paper’s parameters' }).click();
    await expectText(page.locator('.verdict'), 'By the calibrated model, the lead is not settled');
    const { entries } = await site.operator.board('demo').leaderboard({ model: 'collabskill' });
    const scores = entries.map(({ conservative }) => conservative.toFixed(2));
    expect(await page.locator('.bars .score').allInnerTexts()).toEqual(scores);
    expect(await page.locator('main').innerText()).not.toMatch(/%|Rank range|Tied/);

    await page.getByRole('link', { name: entries[0].name }).click();
    await expectText(page.locator('main'), new RegExp(`3σ\\s+${scores[0]}[\\s\\S]*From \\S+ to ${scores[0]}`));
    expect(await page.locator('.figures').first().innerText()).not.toContain('%');
  });

  it('keeps its front page where the host answers only with the paper’s model', async () => {
    const paperOnly = (route) => {
      const url = route.request().url();
      return url.includes('confidence') ? route.abort() : route.continue({ url: `${url}&model=collabskill` });
    };
    const page = await site.open('/?board=demo', { before: (page) => page.route('**/leaderboard?*', paperOnly) });
    await expectText(page.locator('main'), /use the paper’s parameters[\s\S]*Orca 2/);
  });

  it('says quietly that an answer is not yet settled', async () => {
    const unsettle = async (route) =>
      route.fulfill({ json: { ...(await (await route.fetch()).json()), settled: false } });
    const page = await site.open('/?board=demo', { before: (page) => page.route('**/leaderboard?*', unsettle) });
    await expectText(page.locator('.legend'), 'may still shift a little');
  });
});
