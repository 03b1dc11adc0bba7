import { describe, expect, it } from 'vitest';
import { CollabSkillClient } from '../../../src/client/index.ts';
import { WorkerClient } from '../../../src/client/worker-client.ts';
import { BREAKS_TIMEOUT, expectSameWorkAfterBreaks } from '../../support/breaks.ts';
import { expectText, expectUsable, PHONE_IN_THE_DARK, useSite } from '../../support/browser.ts';
import { chromiumPath } from '../../support/prerequisites.ts';
import { episode } from '../../support/service.ts';
import { definitionOf, taskOf, tokenIn } from '../../support/study.ts';

const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const goTo = (page, name) => page.getByRole('link', { name, exact: true }).click();
const expectValue = (control, value) => expect.poll(() => control.inputValue()).toBe(value);
const keptBy = (page) => page.evaluate(() => JSON.stringify(localStorage));

/** The message that a screen reader gives for the control in focus, if it is marked as invalid. */
const faultInFocus = (page) =>
  page.evaluate(() => {
    const { ariaInvalid, ariaDescribedByElements } = document.activeElement;
    return ariaInvalid === 'true' && ariaDescribedByElements[0].textContent;
  });
const expectFault = (page, text) => expect.poll(() => faultInFocus(page)).toEqual(expect.stringMatching(text));

async function anotherTab(page) {
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  return tab;
}

describe.skipIf(!chromiumPath)("the console's forms", () => {
  const site = useSite();
  const openConsole = (query, options) => site.open(`/console?${query}`, { key: site.key, ...options });

  it("on a fresh install, a vendor's key and the review are both on main", async () => {
    const page = await site.open('/', { key: site.key });
    expect(page.url()).toContain('board=demo');
    await page.getByLabel('Site').getByRole('link', { name: 'Console' }).click();
    await goTo(page, 'Keys');
    await page.getByLabel('Vendor name').fill('First');
    await press(page, 'Make key');
    const key = await page.getByRole('textbox', { name: 'New key for First' }).inputValue();

    await site.operator.taskBank.putTask('t1', taskOf());
    const vendor = new CollabSkillClient({ url: site.url, key }).board('main');
    await vendor.putAgent('V');
    await vendor.post(episode('V', 'h', 70, { task: 't1' }));
    await goTo(page, 'Review');
    await expectText(page.locator('main table'), /First[\s\S]*70\.0[\s\S]*Reconcile the ledger/);
  });

  it('a refused key marks its field, and shows no earlier secret', async () => {
    const page = await openConsole('tab=keys', PHONE_IN_THE_DARK);
    const secret = page.getByRole('textbox', { name: 'New key' });
    await page.getByLabel('Vendor name').fill('Acme');
    await press(page, 'Make key');
    const made = await secret.inputValue();
    await goTo(page, 'Agents');
    await goTo(page, 'Keys');
    await expectValue(secret, made);
    expect(await keptBy(page)).not.toMatch(/csk_/);

    await page.getByLabel('Vendor name').fill('Birch');
    await page.getByLabel('Boards').fill('main, mian');
    await press(page, 'Make key');
    await expectFault(page, /Boards.*there is no board "mian"/);
    expect(await secret.count()).toBe(0);
    await expectUsable(page);
    await page.getByLabel('Boards').fill('main');
    expect(await faultInFocus(page)).toBe(false);
  });

  it("an agent's form keeps someone else's change, and asks before replacing one", async () => {
    const board = site.operator.board();
    await board.putAgent('wren', { model: 'm1' });
    const page = await openConsole('tab=agents&edit=wren');
    const stored = async () => (await board.agents()).find(({ id }) => id === 'wren');
    await page.getByLabel('Display name').fill('Wren');
    await board.putAgent('wren', { model: 'm2' });
    await press(page, 'Save');
    await expectText(page.locator('main'), 'Saved Wren');
    expect(await stored()).toMatchObject({ name: 'Wren', model: 'm2' });

    await expectValue(page.getByLabel('Model'), 'm2');
    await page.getByLabel('Model').fill('mine');
    await board.putAgent('wren', { model: 'theirs' });
    await press(page, 'Save');
    await expectFault(page, /Model.*changed to “theirs” by someone else/);
    expect((await stored()).model).toBe('theirs');
    await press(page, 'Save');
    await expect.poll(async () => (await stored()).model).toBe('mine');
  });

  it('a new study outlasts its own link and a closed tab, follows another tab, and goes on signing out', async () => {
    const first = await openConsole('tab=studies&view=new');
    await first.getByLabel('Title').fill('Kept');
    await goTo(first.getByLabel('Console'), 'Tasks');
    await first.goBack();
    await expectValue(first.getByLabel('Title'), 'Kept');

    const page = await anotherTab(first);
    await page.getByLabel('Study id').fill('Not an id');
    await expectValue(first.getByLabel('Study id'), 'Not an id');
    await first.close();
    for (const at of [0, 1]) {
      await page.getByLabel('Agent id').nth(at).fill(`a${at}`);
      await page.getByLabel('Set-up instructions').nth(at).fill('Start it.');
    }
    await page.getByLabel('Consent text').fill('We keep your work.');
    await press(page, 'Create the study');
    await expectFault(page, /^“Study id” must be/);

    await Promise.all([page.waitForEvent('load'), press(page, 'Sign out')]);
    expect(await keptBy(page)).not.toMatch(/Kept/);
  });

  it("a study's edit is merged with someone else's, and its links outlast a change of tab", async () => {
    await site.operator.taskBank.putTask('t1', taskOf());
    await site.operator.studies.create(definitionOf());
    const study = site.operator.studies.study('pilot');
    const page = await openConsole('tab=studies&study=pilot&view=edit');
    await page.getByLabel('Set-up instructions').first().fill('Run Orca.');
    await study.update(definitionOf({ quota: 4 }));
    await press(page, 'Save the study');
    await expectText(page.locator('main'), 'Saved.');
    expect((await study.get()).definition).toMatchObject({ quota: 4, agents: [{ setup: 'Run Orca.' }, {}] });

    const tabs = page.getByLabel('Study', { exact: true });
    const links = () => page.locator('.snippet input').evaluateAll((inputs) => inputs.map(({ value }) => value));
    await goTo(tabs, 'Workers');
    await page.getByLabel('Names or email').fill('Ada');
    await press(page, 'Make links');
    await press(page, 'Make the open link');
    await expect.poll(links).toHaveLength(3);
    const made = await links();
    await goTo(tabs, 'Progress');
    await goTo(tabs, 'Workers');
    await expect.poll(links).toEqual(made);
    expect(await keptBy(page)).not.toContain(made[0].split('#')[1]);

    page.on('dialog', (dialog) => dialog.accept());
    await press(page, 'New link: Ada');
    await page.getByRole('textbox', { name: 'New link for Ada' }).waitFor();
    expect(await links()).not.toContain(made[0]);
    await press(page, 'Erase: Ada');
    await expect.poll(links).toEqual(made.slice(1));
  });

  it("a rubric's edit outlasts a reload, marks its faults, and does not undo someone else's", async () => {
    const { taskBank } = site.operator;
    const task = { id: 'memo' };
    const stored = async () => (await taskBank.task(task)).rubric.criteria[0].description;
    await taskBank.putTask('memo', taskOf({ rubric: undefined }));
    const page = await openConsole('tab=tasks&task=memo');
    await expectText(page.locator('main'), /Accountants and Auditors · Finance and Insurance/);
    await press(page, 'Write one');
    await page.getByRole('textbox', { name: 'Criterion' }).fill('Mine');
    await page.getByRole('spinbutton').fill('5000');
    await page.reload();
    await press(page, 'Save draft');
    await expectFault(page, /Points.* must be .*1000/);

    await page.getByRole('spinbutton').fill('5');
    await taskBank.editRubric(task, { criteria: [{ description: 'Theirs', points: 1 }] });
    await press(page, 'Save draft');
    await expectText(page.locator('main'), 'changed by someone else');
    expect(await stored()).toBe('Theirs');
    await press(page, 'Save draft');
    await expectText(page.locator('main'), 'The rubric is saved');
    expect(await stored()).toBe('Mine');

    await page.getByRole('cell', { name: 'Mine' }).waitFor();
    await taskBank.editRubric(task, { criteria: [{ description: 'Unseen', points: 1 }] });
    await press(page, 'Approve');
    await expectText(page.locator('main'), /Draft[\s\S]*Someone else has just changed the rubric[\s\S]*Unseen/);
  });

  it('a browser with no room left keeps typing in the page, and asks before closing; old typing expires', async () => {
    const page = await openConsole('tab=agents');
    await page.getByLabel('Model').fill('old');
    const later = await page.context().newPage();
    await later.clock.setFixedTime(Date.now() + 15 * 24 * 3_600_000);
    await later.goto(page.url());
    await expect.poll(() => keptBy(later)).toBe('{}');

    await later.evaluate(() => {
      for (let size = 2 ** 23; size >= 1; size /= 2) {
        try {
          localStorage.setItem(size, 'x'.repeat(size));
        } catch {}
      }
    });
    await later.getByLabel('Model').pressSequentially('new');
    await goTo(later, 'Keys');
    await goTo(later, 'Agents');
    await expectValue(later.getByLabel('Model'), 'new');
    const [dialog] = await Promise.all([later.waitForEvent('dialog'), later.close({ runBeforeUnload: true })]);
    expect(dialog.type()).toBe('beforeunload');
    await dialog.accept();
  });

  it('a lost connection and dates out of order are told in plain words', async () => {
    const page = await openConsole('tab=agents');
    await page.getByLabel('Id', { exact: true }).fill('offline');
    await page.context().setOffline(true);
    await press(page, 'Save');
    await expectText(page.locator('main'), 'could not be reached. Check your connection, then try again.');

    const front = await site.open('/?from=2026-03-02&to=2026-03-01');
    await expectText(front.getByRole('alert'), '“To” must not be earlier than the start of the period.');
  });

  it('a key is made once, and shown, whatever breaks', { timeout: BREAKS_TIMEOUT }, async () => {
    const work = await expectSameWorkAfterBreaks(site, {
      prepare: (run) => ({ link: '/console?tab=keys', key: site.key, vendor: `Vendor ${run}` }),
      async step(page, scene, once) {
        await once('form', async () => {
          await page.getByLabel('Vendor name').fill(scene.vendor);
          await page.getByLabel('Label').fill('For the pilot');
        });
        const secret = page.getByRole('textbox', { name: `New key for ${scene.vendor}` });
        if (!(await secret.isVisible())) return press(page, 'Make key');
        scene.secret = await secret.inputValue();
        return true;
      },
      stored: async ({ vendor, secret }) =>
        (await site.operator.keys())
          .filter((key) => key.vendor === vendor)
          .map(({ id, label }) => ({ label, isShown: secret.includes(id) })),
    });
    expect(work).toEqual([{ label: 'For the pilot', isShown: true }]);
  });

  it('a study is created once, and its invitation made once and shown, whatever breaks', {
    timeout: BREAKS_TIMEOUT,
  }, async () => {
    await site.operator.taskBank.putTask('t1', taskOf());
    const work = await expectSameWorkAfterBreaks(site, {
      prepare: (run) => ({ link: '/console?tab=studies&view=new', key: site.key, id: `broken-${run}` }),
      async step(page, scene, once) {
        if (page.url().includes('view=new')) {
          await once('study', async () => {
            await page.getByLabel('Title').fill('Broken');
            await page.getByLabel('Study id').fill(scene.id);
            for (const at of [0, 1]) {
              await page.getByLabel('Agent id').nth(at).fill(`a${at}`);
              await page.getByLabel('Set-up instructions').nth(at).fill('Start it.');
            }
            await page.getByLabel('Consent text').fill('We keep your work.');
          });
          if (await page.getByText('Created.').isVisible()) return;
          if (await page.getByLabel('Title').inputValue()) return press(page, 'Create the study');
          return void (await page.goto(`/console?tab=studies&study=${scene.id}&view=workers`));
        }
        await once('names', () => page.getByLabel('Names or email').fill('Ada'));
        const link = page.getByRole('textbox', { name: 'Link for Ada' });
        if (!(await link.isVisible())) return press(page, 'Make links');
        scene.token = tokenIn(await link.inputValue());
        return true;
      },
      async stored({ id, token }) {
        const study = site.operator.studies.study(id);
        const { step } = await new WorkerClient({ url: site.url, key: token }).journey();
        const names = (await study.workers()).map(({ name }) => name);
        return { agents: (await study.get()).definition.agents.map((agent) => agent.id), names, opens: step.kind };
      },
    });
    expect(work).toEqual({ agents: ['a0', 'a1'], names: ['Ada'], opens: 'consent' });
  });
});
