import { beforeAll, describe, expect, it } from 'vitest';
import { DESKTOP, expectText, expectUsable, PHONE_IN_THE_DARK, useSite } from '../../support/browser.ts';
import { ANSWERS, BY_CHECK, importFolder } from '../../support/flowers.ts';
import { OBEDIENT } from '../../support/hosted.ts';
import { chromiumPath, hasSandbox } from '../../support/prerequisites.ts';
import { definitionOf } from '../../support/study.ts';
import { addFiles, agree, filesOf, heading, nameJob, press } from '../../support/study-pages.ts';

const TASK = {
  ...BY_CHECK,
  'task.toml': `${BY_CHECK['task.toml'].replace('13-1022.00', '13-2011.00')}\ndeliverables = ["order.txt"]`,
  'reference/notes.md': 'For the shop.\n',
};

const goTo = (page, name) => page.getByRole('link', { name, exact: true }).click();

describe.skipIf(!chromiumPath || !hasSandbox())('a study with a hosted agent, in the browser', () => {
  const site = useSite(() => ({ args: ['--no-demo', '--hosted-acp', `obedient=${OBEDIENT.command}`] }));
  beforeAll(() => importFolder(site.operator, TASK));

  async function atTask(link, device) {
    const page = await site.open(link, device);
    await agree(page);
    await nameJob(page);
    return page;
  }

  it.each([
    ['desktop', DESKTOP],
    ['phone', PHONE_IN_THE_DARK],
  ])(
    'takes a worker on a %s from invitation, through editing beside the agent, to a graded episode',
    async (id, device) => {
      const desk = await site.open('/console?tab=studies', { key: site.key, ...device });
      await goTo(desk, 'New study');
      await press(desk, 'Remove agent 2');
      for (const [label, text] of Object.entries({
        Title: 'Flowers',
        'Study id': id,
        'Agent id': 'obedient-4',
        'Consent text': 'We keep it.',
      }))
        await desk.getByLabel(label).fill(text);
      await desk.getByLabel('Hosted on this server').selectOption('obedient');
      await expectUsable(desk);
      await press(desk, 'Create the study');
      await desk.getByLabel('Names or email').fill('Ada');
      await press(desk, 'Make links');

      const page = await atTask(await desk.getByRole('textbox', { name: 'Link for Ada' }).inputValue(), device);
      await heading(page, 'A few questions first');
      for (const group of await page.locator('fieldset').all()) await group.getByRole('radio').first().check();
      await press(page, 'Continue');
      await press(page, 'Start the first task');
      await expectText(page.locator('main'), /You want lupins.*nothing to install or upload/s);
      expect(await page.getByLabel('Add your work').count()).toBe(0);
      await expectUsable(page);
      await press(page, 'Open the workspace');

      const show = (pane) =>
        id === 'phone' && page.getByRole('navigation', { name: 'Panels' }).getByRole('button', { name: pane }).click();
      const chat = page.getByRole('log', { name: 'Messages and actions' });
      await expectText(chat, /Ready\./);
      // The tool never ends, so all that the person does next falls within the agent's turn.
      await page.getByLabel('Message', { exact: true }).fill('$ echo roses > order.txt; exec sleep 600');
      await press(page, 'Send');
      await expectText(page.locator('.presence'), /at work: Run a command/);
      await show('Folder');
      const files = page.getByRole('navigation', { name: 'Files' });
      await files.getByRole('button', { name: /notes.md/ }).click();
      await page.locator('.pane.editor .cm-content').press('Control+End');
      await page.keyboard.insertText('Deliver on Friday.');
      await show('Chat');
      await expectText(chat, /You edited notes.md/);
      await expectText(chat, /The agent saved order.txt/);
      await expectUsable(page);
      await page.reload();
      await expectText(page.locator('.presence'), /at work: Run a command/);

      await press(page, 'Finish');
      await press(page, 'Finish and rate');
      await expectText(page.getByRole('dialog'), /The agent is still at work/);
      await press(page, 'Keep working');
      await press(page, 'Interrupt');
      await expectText(page.locator('.presence'), /The agent is waiting$/);
      await press(page, 'Finish');
      await press(page, 'Finish and rate');
      for (const scale of [/outcome/, /collaboration/])
        await page.getByRole('group', { name: scale }).getByLabel('4').check();
      await press(page, 'Submit ratings');
      await goTo(page, 'Back to the study');
      await heading(page, 'Thank you, your work is in');
      expect(await page.content()).not.toMatch(ANSWERS);

      const study = site.operator.studies.study(id);
      await expect.poll(async () => (await study.progress()).submissions.review).toBe(1);
      expect((await filesOf(study)).slice(0, 2)).toEqual([
        'deliverable notes.md: For the shop.\nDeliver on Friday.',
        'deliverable order.txt: roses\n',
      ]);
      await goTo(desk, 'Grading');
      await desk.getByRole('row', { name: 'Waiting for you' }).getByRole('link').click();
      await desk.getByText('The agent and the log').click();
      await expectText(desk.locator('main'), /notes.md.*order.txt.*hosted here: version 4.5.6.*event_log.jsonl/s);
      await desk.getByLabel('Points, 0 to 10').fill('8');
      await expectUsable(desk);
      desk.once('dialog', (dialog) => dialog.accept());
      await press(desk, 'Record the grade');
      await expectText(desk.locator('main'), /Recorded: 80\.0/);
      expect((await site.operator.board(id).episodes()).episodes).toMatchObject([
        {
          agent: 'obedient-4',
          task: 'flowers',
          score: 80,
          effort: { rounds: 2 },
          posted: { metadata: { agentVersion: '4.5.6' } },
        },
      ]);
    },
  );

  it('scores an upload by the check, and offers no rubric, once the form chooses that', async () => {
    await site.operator.studies.create(definitionOf({ agents: [{ id: 'orca', setup: 'Start Orca.' }] }));
    const study = site.operator.studies.study('pilot');
    const desk = await site.open('/console?tab=studies&study=pilot&board=pilot&view=edit', { key: site.key });
    await desk.getByLabel('Scoring').selectOption('check');
    await press(desk, 'Save the study');
    await expect.poll(async () => (await study.get()).definition.scoring).toBe('check');

    const page = await atTask((await study.invite(['Bo']))[0].link, PHONE_IN_THE_DARK);
    await press(page, 'Start the first task');
    await expectText(page.locator('main'), /You want lupins.*A program scores this task/s);
    await addFiles(page, 'Add your work', ['order.txt', 'roses\nlupins\n']);
    await addFiles(page, 'Add the log', ['log.txt', 'A chat.']);
    await page.getByRole('button', { name: 'Remove log.txt' }).waitFor();
    await page.getByLabel('Quite').check();
    await expectUsable(page);
    await press(page, 'Hand in this task');

    await expect.poll(async () => (await study.progress()).submissions.recorded).toBe(1);
    await goTo(desk, 'Grading');
    await desk.getByRole('row', { name: "Scored by the task's check" }).getByRole('link', { name: 'Flowers' }).click();
    await expectText(desk.locator('main'), /has the score 50\.0/);
    await expectUsable(desk);
    expect(await desk.locator('main').innerText()).not.toContain('RUBRIC-MARK');
  });
});
