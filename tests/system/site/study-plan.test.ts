import { describe, expect, it } from 'vitest';
import { expectText, expectUsable, PHONE_IN_THE_DARK, settled, useSite } from '../../support/browser.ts';
import { chromiumPath } from '../../support/prerequisites.ts';
import { taskOf } from '../../support/study.ts';
import { press } from '../../support/study-pages.ts';

const NEW_STUDY = '/console?tab=studies&view=new';

describe.skipIf(!chromiumPath)("the study form's planner", () => {
  const site = useSite();

  it('follows the form, fills in its places, and marks a field at fault', async () => {
    for (const id of ['t1', 't2', 't3', 't4', 't5', 't6']) await site.operator.taskBank.putTask(id, taskOf());
    const page = await site.open(NEW_STUDY, { key: site.key });
    const planner = page.getByRole('region', { name: 'How many workers?' });
    await expectText(planner, /for 2 agents, paired at random\. Each worker does 5 tasks, from a set of 6\./);

    await press(page, 'Add agent');
    await page.getByLabel('Tasks for each worker').fill('3');
    await page.getByLabel('Gap to detect').fill('7,5');
    const { workers } = await site.operator.studies.plan({ gap: 7.5, agents: 3, tasksPerWorker: 3, tasks: 6 });
    await expectText(planner, new RegExp(`It takes ${workers} workers and ${3 * workers} episodes`));
    await press(page, `Give the open link ${workers} places`);
    expect(await page.getByLabel('Places through the open link').inputValue()).toBe(String(workers));
    await expectUsable(page);

    await page.getByLabel('Power, in percent').fill('120');
    await expectText(planner, /“Power, in percent” must be from 50% to 99%/);
    expect(await page.getByLabel('Power, in percent').getAttribute('aria-invalid')).toBe('true');
  });

  it('says when a board is too small, on a phone', async () => {
    const page = await site.open(NEW_STUDY, { key: site.key, ...PHONE_IN_THE_DARK });
    await page.getByLabel('Take the SDs from').selectOption('main');
    await page.getByText('State your own SDs').click();
    await page.getByLabel('SD of the noise').fill('20');
    await expectText(page.locator('.planner'), /has 0 episodes, too few.*Stated SDs: noise 20\./s);
    await settled(page);
    await expectUsable(page);
  });
});
