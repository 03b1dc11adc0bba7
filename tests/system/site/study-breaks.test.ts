import { describe, expect, it } from 'vitest';
import { WorkerClient } from '../../../src/client/worker-client.ts';
import { BREAKS_TIMEOUT, expectSameWorkAfterBreaks } from '../../support/breaks.ts';
import { useSite } from '../../support/browser.ts';
import { chromiumPath } from '../../support/prerequisites.ts';
import { ACCOUNTANT, definitionOf, handIn, RUBRIC, taskOf, tokenIn } from '../../support/study.ts';
import { addFiles, filesOf, researchTables } from '../../support/study-pages.ts';

const SURVEY = [
  { id: 'trust', text: 'Trust?', scale: ['No', 'Yes'] },
  { id: 'why', text: 'Why?' },
];

const button = (page, name) => page.getByRole('button', { name, exact: true });
const shows = (page, name) => page.getByRole('heading', { name }).isVisible();

/** Presses the first of these buttons that the page offers. */
async function pressAny(page, ...names) {
  for (const name of names) {
    if (!(await button(page, name).isVisible())) continue;
    await button(page, name).click();
    return true;
  }
  return false;
}

async function stepOfWorker(page, scene, once) {
  if (await shows(page, 'You have finished')) return true;
  if (await page.getByLabel('Your participant id').isVisible()) {
    await page.getByLabel('Your participant id').fill('5f3a9c');
    if (await pressAny(page, 'Carry on')) return;
    await page.getByLabel('I have read this').check();
    await pressAny(page, 'Continue');
  } else if (await shows(page, 'What is your job?')) {
    await page.getByLabel('Job title').fill('accountant');
    await button(page, 'Accountants and Auditors').click();
  } else if (await page.getByLabel('Why?').isVisible()) {
    const moment = (await shows(page, 'One last step')) ? 'after' : 'before';
    await once(moment, async () => {
      await page.getByLabel('Yes').check();
      await page.getByLabel('Why?').fill(`Said ${moment}`);
    });
    await pressAny(page, 'Continue', 'Finish the study');
  } else if (await shows(page, 'Your finished work')) {
    const [{ skipped }] = await scene.study.workers();
    const isFirst = skipped === 0 || (await page.getByLabel('What is in the way?').inputValue()) !== '';
    await (isFirst ? skipTask(page, once) : doTask(page, scene, once));
  } else if (await shows(page, 'Thank you, your work is in')) {
    page.removeAllListeners('dialog').once('dialog', (dialog) => dialog.accept());
    await pressAny(page, 'Finish early');
  } else await pressAny(page, 'Start the first task', 'Start the next task');
}

async function skipTask(page, once) {
  if (!(await button(page, 'Skip this task').isVisible())) await page.getByText('I cannot do this task').click();
  await once('skip', () => page.getByLabel('What is in the way?').fill('It will not install'));
  await pressAny(page, 'Skip this task');
}

async function doTask(page, scene, once) {
  await button(page, 'Hand in this task').click({ trial: true });
  if (await button(page, 'Remove wrong.txt').isVisible()) scene.hasSeenWrongFile = true;
  if (await pressAny(page, 'Send again', 'Remove wrong.txt')) return;

  const paste = async (text) => {
    if (!(await page.getByLabel('The whole conversation').isVisible())) await page.getByText('No log file?').click();
    await page.getByLabel('The whole conversation').fill(text);
  };
  const isNew = async (name, enter) => {
    let isEntered = false;
    await once(name, () => enter().then(() => (isEntered = true)));
    return isEntered;
  };
  await once('rating', async () => {
    await page.getByLabel('Quite').check();
    await page.getByLabel('Anything to add?').fill('Slow to start');
  });
  const work = [
    ['memo.txt', 'First memo'],
    ['memo.txt', 'Second memo'],
    ['wrong.txt', 'Picked by mistake'],
  ];
  if ((await isNew('work', () => addFiles(page, 'Add your work', ...work))) || !scene.hasSeenWrongFile) return;
  if (await isNew('log', () => addFiles(page, 'Add the log', ['log.txt', 'A log file']))) return;
  if (!(await button(page, 'Remove log.txt').isVisible())) return;
  await once('first paste', () => paste('First paste'));
  if ((await page.getByLabel('The whole conversation').inputValue()) === 'First paste')
    return void (await pressAny(page, 'Add it as a log'));
  await once('second paste', () => paste('Second paste'));
  await pressAny(page, 'Hand in this task');
}

async function stepOfGrader(page, _, once) {
  const says = (text) => page.getByText(text).first().isVisible();
  if (await pressAny(page, 'Try again')) return;
  await page.getByRole('heading', { name: 'Rubric' }).waitFor();
  if (await says(/has the score 60\.0/)) return true;

  const [total, length] = await page.locator('fieldset').all();
  page.removeAllListeners('dialog').once('dialog', (dialog) => dialog.accept());
  if (await says(/has the score 100\.0/)) {
    await once('regrade', async () => {
      await length.getByLabel('Not true').check();
      await length.getByLabel('Evidence').fill('Two pages');
      await page.getByLabel('Reason for the regrade').fill('Miscounted');
    });
    await pressAny(page, 'Regrade');
  } else {
    await once('grade', async () => {
      for (const criterion of [total, length]) await criterion.getByLabel('True of the work').check();
      await total.getByLabel('Evidence').fill('Row 12');
    });
    await pressAny(page, 'Record the grade');
  }
}

describe.skipIf(!chromiumPath)('a dropped request, a dropped reply or a closed tab', () => {
  const site = useSite();
  const newStudy = async (definition) => {
    await site.operator.studies.create(definitionOf(definition));
    return site.operator.studies.study(definition.id);
  };

  it("loses none of a worker's work, and doubles none", { timeout: BREAKS_TIMEOUT }, async () => {
    const tasks = ['t1', 't2', 't3'];
    for (const id of tasks) await site.operator.taskBank.putTask(id, taskOf());
    const work = await expectSameWorkAfterBreaks(site, {
      seed: 3,
      async prepare(run) {
        // With one place, the way back in is through a study that is full.
        const study = await newStudy({ id: `worker-${run}`, tasks, cap: 1, survey: SURVEY });
        return { study, link: (await study.makeOpenLink()).link };
      },
      step: stepOfWorker,
      async stored({ study }) {
        const { assignments, answers } = await researchTables(study);
        return {
          workers: (await study.workers()).map(({ name, state, consents }) => [name, state, consents.length]),
          assignments: assignments.map(({ outcome, satisfaction, remark }) => [outcome, satisfaction, remark]),
          answers: answers.map(({ when, question, answer }) => `${when} ${question}: ${answer}`).sort(),
          files: await filesOf(study),
        };
      },
    });
    expect(work).toEqual({
      workers: [['5f3a9c', 'finished', 1]],
      assignments: [
        ['skipped', '', 'It will not install'],
        ['submitted', '4', 'Slow to start'],
      ],
      answers: ['after trust: 2', 'after why: Said after', 'before trust: 2', 'before why: Said before'],
      files: [
        'deliverable memo.txt: First memo',
        'deliverable memo (2).txt: Second memo',
        'log log.txt: A log file',
        'log conversation.txt: First paste',
        'log conversation (2).txt: Second paste',
      ],
    });
  });

  it("loses none of a grader's work, and doubles none", { timeout: BREAKS_TIMEOUT }, async () => {
    await site.operator.taskBank.putTask('whole', taskOf({ rubric: { ...RUBRIC, partialCredit: false } }));
    const work = await expectSameWorkAfterBreaks(site, {
      seed: 4,
      async prepare(run) {
        const id = `grader-${run}`;
        const study = await newStudy({ id, tasks: ['whole'] });
        const worker = new WorkerClient({ url: site.url, key: tokenIn((await study.invite(['Ada']))[0].link) });
        await worker.consent('1');
        await worker.chooseOccupation(ACCOUNTANT);
        await handIn(worker);
        const [{ id: submission }] = await study.submissions();
        const link = `/console?board=${id}&tab=studies&study=${id}&view=grading&submission=${submission}`;
        return { id, study, submission, link, key: site.key };
      },
      step: stepOfGrader,
      stored: async ({ id, study, submission }) => ({
        marks: (await study.submission(submission)).marks,
        episodes: (await site.operator.board(id).episodes()).episodes.map(({ originalScore, revisions }) => ({
          originalScore,
          regrades: revisions.map(({ score, reason }) => [score, reason]),
        })),
      }),
    });
    expect(work).toEqual({
      marks: [
        { points: 60, evidence: 'Row 12' },
        { points: 0, evidence: 'Two pages' },
      ],
      episodes: [{ originalScore: 100, regrades: [[60, 'Miscounted']] }],
    });
  });
});
