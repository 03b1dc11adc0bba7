import { describe, expect, it } from 'vitest';
import { expectText, followMenu, useSite } from '../../support/browser.ts';
import { cliJson } from '../../support/cli.ts';
import { chromiumPath, dataFolder } from '../../support/prerequisites.ts';
import { dataPath } from '../../support/real-data.ts';

describe.skipIf(!dataFolder || !chromiumPath)('the site', () => {
  const site = useSite();

  it('shows a real study that is imported while it serves', async () => {
    const page = await site.open('/');
    await cliJson(['import', dataPath('halie/crossword.csv'), '--db', site.db]);
    await page.reload();
    await expectText(page.locator('.verdict'), /^InstructDavinci ranks first, but the lead is not settled/);
    const verdict = await page.locator('.verdict').innerText();

    await followMenu(page, 'Can I trust it?', 'Robustness');
    await expectText(page.locator('main'), /Same leader in the bootstrap\s+\d+%/);
    expect(await page.locator('.verdict').innerText()).toBe(verdict);
    const [, share] = /bootstrap\s+(\d+)%/.exec(await page.locator('.figures').innerText());
    expect(Number(share)).toBeLessThan(90);

    await page.getByRole('link', { name: 'Paper’s parameters' }).click();
    await followMenu(page, 'Who is best?');
    await expectText(page.locator('.bars tbody tr').first(), /1\s+InstructDavinci\s+56\.74\s+57\.21\s+0\.16\s+78/);
  });
});
