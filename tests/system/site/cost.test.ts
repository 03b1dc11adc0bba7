import { describe, expect, it } from 'vitest';
import { CollabSkillClient } from '../../../src/client/index.ts';
import { DESKTOP, expectText, expectUsable, followMenu, PHONE_IN_THE_DARK, useSite } from '../../support/browser.ts';
import { chromiumPath } from '../../support/prerequisites.ts';
import { episode } from '../../support/service.ts';

const boxesOf = (locator) =>
  locator.evaluateAll((parts) =>
    parts.map((part) => ({ text: part.textContent, ...part.getBoundingClientRect().toJSON() })),
  );

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

describe.skipIf(!chromiumPath)('cost and occupations', () => {
  const site = useSite();

  it('show 100 agents on a desktop and a phone, with free ones plotted and unmeasured ones named', async () => {
    await site.operator.createBoard({ id: 'many' });
    const costOf = (agent) => (agent === 1 ? undefined : agent === 2 ? 0 : 10 ** (((agent * 7) % 50) / 10 - 3));
    await site.operator.board('many').post(
      Array.from({ length: 400 }, (_, index) => {
        const agent = index % 100;
        const more = { occupation: '23-1011', effort: { costUsd: costOf(agent) } };
        return episode(
          `${agent % 10 ? 'a' : 'Wide'.repeat(30)}${agent}`,
          `w${index % 7}`,
          0.9 * agent + (index % 3),
          more,
        );
      }),
    );

    for (const device of [DESKTOP, PHONE_IN_THE_DARK]) {
      const page = await site.open('/cost?board=many', device);
      await expectText(page.locator('main'), /\$0\s[\s\S]*log scale[\s\S]*Not plotted.*: a1\.[\s\S]*1–50 of 99/);
      const [labels, dots] = [
        await boxesOf(page.locator('.point-labels text')),
        await boxesOf(page.locator('.chart circle')),
      ];
      expect(dots).toHaveLength(99);
      expect(labels.length).toBeGreaterThan(5);
      const collides = (label) => [...labels, ...dots].some((other) => other !== label && overlap(label, other));
      expect(labels.filter(collides)).toEqual([]);
      await expectUsable(page);

      await followMenu(page, 'For my kind of work');
      await expectText(page.locator('.occupation'), /Legal[\s\S]*400 episodes · 100 agents[\s\S]*only 4[\s\S]*all 100/);
      await page.getByRole('button', { name: 'Filters' }).click();
      await page.getByLabel('Follow an agent').selectOption('a3');
      await expectText(page.locator('.followed'), /^9\d\s+a3/);
      await expectUsable(page);
    }
  });

  it('say what episodes must carry, and keep the mark of a self-reported score', async () => {
    const board = site.operator.board();
    await board.post(episode('A', 'h', 50));
    const page = await site.open('/occupations?board=main');
    await expectText(page.locator('.empty'), 'No episode here names an occupation');
    await followMenu(page, 'Who is best?', 'Cost and time');
    await expectText(page.locator('.empty'), 'No episode here records its cost');

    const { key } = await site.operator.createKey({ role: 'vendor', vendor: 'Acme', boards: ['main'] });
    const vendor = new CollabSkillClient({ url: site.url, key }).board();
    await vendor.putAgent('V');
    const { episodes } = await vendor.post(episode('V', 'h', 60, { occupation: '23-1011', effort: { minutes: 12 } }));
    await board.accept(episodes[0].number);
    await page.reload();
    await expectText(page.locator('main'), /V \*[\s\S]*Not plotted.*time: A\.[\s\S]*Self-reported[\s\S]*12 min/);
    await followMenu(page, 'For my kind of work');
    await expectText(page.locator('.occupation'), /Only V has episodes here[\s\S]*Self-reported/);
  });
});
