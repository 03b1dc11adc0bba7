import { describe, it } from 'vitest';
import { expectText, useSite } from '../../support/browser.ts';
import { cliJson } from '../../support/cli.ts';
import { chromiumPath, dataFolder } from '../../support/prerequisites.ts';
import { dataPath } from '../../support/real-data.ts';

describe.skipIf(!dataFolder || !chromiumPath)('the site', () => {
  const site = useSite();

  it('shows a real study that is imported while it serves', async () => {
    const page = await site.open('/');
    await cliJson(['import', dataPath('halie/crossword.csv'), '--db', site.db]);
    await page.reload();
    await expectText(page.locator('.bars tbody tr').first(), /1\s+InstructDavinci\s+56\.74\s+57\.21\s+0\.16\s+78/);
  });
});
