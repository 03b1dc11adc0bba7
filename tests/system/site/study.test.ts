import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { afterAll, describe, expect, it } from 'vitest';
import { expectNames, expectText, expectUsable, PHONE_IN_THE_DARK, settled, useSite } from '../../support/browser.ts';
import { docxOf, pdfOf, xlsxOf } from '../../support/documents.ts';
import { JUDGE_ARGS, startJudges } from '../../support/judges.ts';
import { chromiumPath } from '../../support/prerequisites.ts';
import { CLAUDE_CODE_LOG, definitionOf, taskOf } from '../../support/study.ts';
import { agree, heading, nameJob, press } from '../../support/study-pages.ts';

const EXAMPLE = fileURLToPath(new URL('../../../examples/study.toml', import.meta.url));

const goTo = (page, name) => page.getByRole('link', { name, exact: true }).click();

async function answerAll(page, title, option) {
  await heading(page, title);
  for (const group of await page.locator('fieldset').all()) await group.getByRole('radio').nth(option).check();
}

async function attach(page, label, name, content) {
  await page
    .getByLabel(label)
    .setInputFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) });
  await page.getByRole('button', { name: `Remove ${name}` }).waitFor();
}

describe.skipIf(!chromiumPath)('a study in the browser', () => {
  let judges: import('../../../scripts/model-server.ts').ModelServer;
  const site = useSite(async () => {
    // Each document says what it deserves, so a score shows that it was read.
    judges = await startJudges(
      ({ prompt, wire }) =>
        Number(/deserves (\d+)/.exec(prompt)[1]) / 100 - (prompt.includes('disputed') && wire === 'openai' ? 0.5 : 0),
    );
    return { args: JUDGE_ARGS, env: judges.env };
  });
  afterAll(() => judges.close());

  it('takes three workers from invitation to a changed leaderboard', async () => {
    const file = await site.operator.taskBank.uploadFile(new Blob(['item,amount\nrent,4217\n']));
    const prompt = '# Brief\nFind the total. <img src="http://example.invalid/a.png">';
    for (const id of ['t1', 't2'])
      await site.operator.taskBank.putTask(id, taskOf({ prompt, referenceFiles: [{ name: 'ledger.csv', ...file }] }));

    const desk = await site.open('/console?tab=studies', { key: site.key });
    await goTo(desk, 'New study');
    await desk.getByLabel('Fill in from a study file').setInputFiles(EXAMPLE);
    await expectText(desk.locator('main'), /The form now holds study\.toml/);
    await desk.getByLabel('Pairing').selectOption('informative');
    await expectUsable(desk);
    await press(desk, 'Create the study');
    await desk.getByLabel('Names or email').fill('Ada\nBo\n');
    await press(desk, 'Make links');
    await press(desk, 'Make the open link');
    const linkFor = (label) => desk.getByRole('textbox', { name: label }).inputValue();
    const people = [
      { link: await linkFor('Link for Ada'), ability: 10, name: 'memo.docx', make: docxOf },
      {
        link: await linkFor('Link for Bo'),
        ability: 0,
        name: 'sums.xlsx',
        make: (text) => xlsxOf([[text], [1, 2, '=A2+B2']]),
        device: PHONE_IN_THE_DARK,
      },
      {
        link: (await linkFor('Link for Prolific')).replace('{{%PROLIFIC_PID%}}', '5f3a9c'),
        ability: -10,
        name: 'report.pdf',
        make: pdfOf,
      },
    ];
    await expectUsable(desk);

    const pages = [];
    for (const { link, ability, name, make, device } of people) {
      const page = await site.open(link, device);
      const check = () => device && expectUsable(page);
      pages.push(page);
      await check();
      await agree(page);
      await nameJob(page);
      await answerAll(page, 'A few questions first', 1);
      await check();
      await press(page, 'Continue');

      for (const start of ['Start the first task', 'Start the next task']) {
        await press(page, start);
        const agent = await page.getByRole('heading', { name: /^Work with/ }).innerText();
        const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download ledger.csv')]);
        expect(readFileSync(await download.path(), 'utf8')).toContain('rent,4217');
        const score = ability + (agent.includes('Heron') ? 80 : 60);
        await attach(
          page,
          'Add your work',
          name,
          await make(`This ${ability < 0 && score > 60 ? 'disputed ' : ''}work deserves ${score}`),
        );

        // Leaving and coming back by the first link keeps the agent and the file.
        await page.goto('about:blank');
        await page.goto(link);
        await expectText(page.locator('main'), new RegExp(`<img src.*${agent}.*${name}`, 's'));
        await attach(page, 'Add the log', 'session.jsonl', CLAUDE_CODE_LOG);
        await page.getByLabel('Quite').check();
        if (start.includes('first')) await check();
        await press(page, 'Hand in this task');
      }
      await answerAll(page, 'One last step', 3);
      await press(page, 'Finish the study');
      expect(await page.getByRole('textbox', { name: 'Your completion code' }).inputValue()).toBe('PILOT-DONE');
    }

    const study = site.operator.studies.study('pilot');
    await expect.poll(async () => (await study.progress()).submissions).toMatchObject({ recorded: 5, review: 1 });
    await goTo(desk, 'Grading');
    await desk.getByRole('row', { name: 'Waiting for you' }).getByRole('link').click();
    await expectText(desk.locator('main'), /more than 20 points apart.*Seen by gpt-judge/s);
    await desk.getByLabel('Points, 0 to 60').fill('50');
    await desk.getByLabel('Points, 0 to 40').fill('20');
    await expectUsable(desk);
    desk.once('dialog', (dialog) => dialog.accept());
    await press(desk, 'Record the grade');
    await expectText(desk.locator('main'), /Recorded: 70\.0/);
    for (const [view, text] of [
      ['Progress', /3 finished/],
      ['Surveys', /trust.*2\.00.*4\.00.*\+2\.00/s],
    ]) {
      await goTo(desk, view);
      await expectText(desk.locator('main'), text);
      await expectUsable(desk);
    }

    const visitor = await site.open('/?board=pilot');
    await heading(visitor, 'Not found');
    await goTo(desk, 'Publish and export');
    await press(desk, 'Close the study');
    await desk.getByRole('button', { name: 'Reopen the study' }).waitFor();
    await press(desk, 'Publish the board');
    await expectText(desk.locator('main'), /The board is public/);
    await visitor.reload();
    await expectNames(visitor, ['Heron', 'Orca 2']);
    const board = site.operator.board('pilot');
    expect((await board.leaderboard()).entries).toMatchObject([
      { n: 3, meanScore: 80 },
      { n: 3, meanScore: 60 },
    ]);
    expect((await board.episodes()).episodes.map(({ effort }) => effort.rounds)).toEqual(Array(6).fill(2));

    const [ada, bo] = pages;
    await ada.reload();
    await expectText(ada.locator('main'), /Average score\s+80\.0.*w-[0-9a-f]{10}/s);
    expect(await ada.locator('body').innerText()).not.toMatch(/rank|leaderboard/i);
    await bo.getByText('Withdraw from the study').click();
    await bo.getByLabel('I understand').check();
    await expectUsable(bo);
    await press(bo, 'Withdraw and erase my data');
    await heading(bo, 'You have withdrawn');
    expect((await board.leaderboard()).episodes).toBe(4);
  }, 400_000);

  it('lets a worker skip, tells them when no task is left, and explains a broken link', async () => {
    await site.operator.taskBank.putTask('only', taskOf());
    await site.operator.studies.create(
      definitionOf({
        id: 'short',
        tasks: ['only'],
        completion: { url: 'https://example.org/done', noWork: { url: 'https://example.org/none' } },
      }),
    );
    const [{ link }] = await site.operator.studies.study('short').invite(['Cy']);
    const page = await site.open(link.slice(0, -1));
    await expectText(page.locator('main'), /This link does not work/);
    await page.goto(link);
    await settled(page);
    await agree(page);
    await nameJob(page);
    await press(page, 'Start the first task');
    await page.getByText('I cannot do this task').click();
    await page.getByLabel('What is in the way?').fill('It will not install');
    await press(page, 'Skip this task');
    await expectText(page.locator('main'), /no task left/);
    await press(page, 'Go to the last step');
    await press(page, 'Finish the study');
    expect(await page.getByRole('link', { name: 'Return to example.org' }).getAttribute('href')).toBe(
      'https://example.org/none',
    );
    await expectText(page.locator('main'), /We have no work from you/);
  });

  it('hands in a log that is pasted but not saved, and not one that was removed', async () => {
    await site.operator.taskBank.putTask('pasted', taskOf());
    await site.operator.studies.create(definitionOf({ id: 'pastes', tasks: ['pasted'] }));
    const study = site.operator.studies.study('pastes');
    const page = await site.open((await study.invite(['Ed']))[0].link);
    await agree(page);
    await nameJob(page);
    await press(page, 'Start the first task');
    await attach(page, 'Add your work', 'memo.txt', 'This work deserves 50');
    await page.getByLabel('Quite').check();
    await page.getByText('No log file?').click();
    await page.getByLabel('The whole conversation').fill('A chat, with a password.');
    await press(page, 'Add it as a log');
    await press(page, 'Remove conversation.txt');
    await press(page, 'Hand in this task');
    await expectText(page.locator('main'), /Add the log of your conversation/);

    await page.getByLabel('The whole conversation').fill('A chat.');
    await press(page, 'Hand in this task');
    await heading(page, 'Thank you, your work is in');
    const [{ id }] = await study.submissions();
    const { hash } = (await study.submission(id)).uploads.find(({ kind }) => kind === 'log');
    expect(await (await study.file(id, hash)).text()).toBe('A chat.');
  });

  it('sends a worker to the live workspace and back', async () => {
    await site.operator.taskBank.putTask(
      'trip',
      taskOf({ rubric: undefined, live: { environment: 'travel-planning', case: 0 } }),
    );
    await site.operator.studies.create(
      definitionOf({ id: 'trips', quota: 1, tasks: ['trip'], agents: [{ id: 'planner', live: 'baseline' }] }),
    );
    const study = site.operator.studies.study('trips');
    const page = await site.open((await study.invite(['Di']))[0].link);
    await agree(page);
    await nameJob(page);
    for (const name of ['Start the first task', 'Open the workspace', 'Finish', 'Finish and rate'])
      await press(page, name);
    await answerAll(page, 'How did it go?', 2);
    await press(page, 'Submit ratings');
    await goTo(page, 'Back to the study');
    await heading(page, 'One last step');
    await expect.poll(async () => (await study.progress()).agents).toMatchObject([{ counted: 1, meanSatisfaction: 3 }]);
  });
});
