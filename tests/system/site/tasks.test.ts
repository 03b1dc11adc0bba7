import { describe, it } from 'vitest';
import { expectText, expectUsable, PHONE_IN_THE_DARK, useSite } from '../../support/browser.ts';
import { cliJson } from '../../support/cli.ts';
import { chromiumPath } from '../../support/prerequisites.ts';

describe.skipIf(!chromiumPath)('tasks on the site', () => {
  const site = useSite();

  it('are listed by occupation, with their difficulty', async () => {
    await cliJson(['tasks', 'import', '--samples', '--db', site.db]);
    const page = await site.open('/tasks?board=demo', { key: site.key, ...PHONE_IN_THE_DARK });
    await expectText(page.locator('.task-lists'), /episodes\s+[+−]\d+\.\d\s+\d+\.\d/);
    await expectText(page.locator('main'), /O\*NET.*CC BY 4\.0/);
    await expectUsable(page);

    await page.getByLabel('Occupation group').selectOption('Legal');
    await page.getByLabel('Search').fill('landlord');
    await expectText(page.locator('.task-lists'), /^Lawyers.*operating-expense bill Synthetic.*No episodes yet\s*$/s);
  });

  it('have their rubrics written, approved and edited in the console', async () => {
    await site.operator.taskBank.putTask('memo', {
      title: '<b>Memo</b>',
      prompt: 'Write it.',
      graderInformation: 'It is 42.',
    });
    const page = await site.open('/console?tab=tasks', { key: site.key, ...PHONE_IN_THE_DARK });
    const press = (name) => page.getByRole('button', { name }).click();
    await page.getByRole('link', { name: '<b>Memo</b>' }).click();
    await expectText(page.locator('main'), /For graders only\s+It is 42\./);

    await press('Write one');
    await page.getByRole('textbox', { name: 'Criterion' }).fill('Gives the total');
    await expectUsable(page);
    await press('Save draft');
    await press('Approve');
    await expectText(page.locator('main'), /Rubric Frozen/);

    await press('Edit');
    await page.getByLabel('Points (below').fill('7');
    await press('Save draft');
    await expectText(page.locator('main'), /Rubric Draft.*It is in version 2.*7\s+Gives the total/s);
    await page.getByLabel('Version').selectOption('1');
    await expectText(page.locator('main'), /Rubric Frozen.*10\s+Gives the total/s);
    await expectUsable(page);
  });
});
