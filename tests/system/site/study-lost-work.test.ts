import { afterAll, describe, expect, it } from 'vitest';
import { WorkerClient } from '../../../src/client/worker-client.ts';
import { expectText, expectUsable, PHONE_IN_THE_DARK, useSite } from '../../support/browser.ts';
import { serve } from '../../support/cli.ts';
import { JUDGE_ARGS, startJudges } from '../../support/judges.ts';
import { chromiumPath } from '../../support/prerequisites.ts';
import { ACCOUNTANT, definitionOf, handIn, RUBRIC, taskOf, tokenIn } from '../../support/study.ts';
import { addFiles, agree, filesOf, heading, nameJob, press } from '../../support/study-pages.ts';

const main = (page) => page.locator('main');
const answerDialog = (page, answer) =>
  new Promise((resolve) => page.once('dialog', (dialog) => dialog[answer]().then(() => resolve(dialog.message()))));

async function paste(page, text) {
  if (!(await page.getByLabel('The whole conversation').isVisible())) await page.getByText('No log file?').click();
  await page.getByLabel('The whole conversation').fill(text);
}

async function enrol(page, id) {
  await page.getByLabel('Your participant id').fill(id);
  await agree(page);
}

/** All that the browser holds for the site. */
const storedBy = async (page) =>
  JSON.stringify([
    await page.context().storageState({ indexedDB: true }),
    await page.evaluate(() => ({ ...sessionStorage })),
  ]);

describe.skipIf(!chromiumPath)('work in a study', () => {
  let judges: import('../../../scripts/model-server.ts').ModelServer;
  let canJudge = false;
  const site = useSite(async () => {
    judges = await startJudges(({ prompt, wire }) => {
      if (prompt.includes('puzzling') && !canJudge) return { answer: { marks: [], cannotJudge: 'It is unclear.' } };
      return prompt.includes('disputed') && wire === 'openai' ? 0.5 : 1;
    });
    return { args: JUDGE_ARGS, env: judges.env };
  });
  afterAll(() => judges.close());

  async function newStudy(id, more = {}) {
    await site.operator.taskBank.putTask('t1', taskOf({ rubric: { ...RUBRIC, partialCredit: false } }));
    const definition = definitionOf({ id, tasks: ['t1'], ...more });
    await site.operator.studies.create(definition);
    return Object.assign(site.operator.studies.study(id), { id, definition });
  }

  async function invited(study) {
    const [{ link }] = await study.invite(['Ada']);
    const worker = new WorkerClient({ url: site.url, key: tokenIn(link) });
    await worker.consent('1');
    await worker.chooseOccupation(ACCOUNTANT);
    return { link, worker };
  }

  async function atTask(study, device) {
    const { link, worker } = await invited(study);
    await worker.startTask();
    return { worker, page: await site.open(link, device) };
  }

  async function grading(study, work, device = {}) {
    await handIn((await invited(study)).worker, work);
    await expect.poll(() => study.submissions()).toMatchObject([{ state: 'review' }]);
    const [{ id }] = await study.submissions();
    const page = await site.open(`/console?tab=studies&study=${study.id}&view=grading`, { key: site.key, ...device });
    await page.getByRole('link', { name: 'Reconcile the ledger' }).click();
    await heading(page, 'Rubric');
    return { id, page };
  }

  /** Stops the server, and starts it again at the same address after `meanwhile`. */
  async function restart(meanwhile) {
    await site.stop('SIGKILL');
    try {
      await meanwhile();
    } finally {
      const args = [...JUDGE_ARGS, '--port', new URL(site.url).port];
      site.stop = (await serve(site.db, { args, env: judges.env })).stop;
    }
  }

  describe("a worker's", () => {
    it('holds every log, and both files of one name', async () => {
      const study = await newStudy('logs');
      const { page } = await atTask(study);
      await addFiles(page, 'Add your work', ['memo.txt', 'First'], ['empty.txt', ''], ['memo.txt', 'Second']);
      await expectText(
        main(page),
        /empty\.txt was not added.*already had memo\.txt, so this one is kept as memo \(2\)\.txt/,
      );
      await addFiles(page, 'Add the log', ['log.txt', 'Uploaded']);
      await paste(page, 'Pasted');
      await press(page, 'Add it as a log');
      await expect.poll(() => page.getByLabel('The whole conversation').inputValue()).toBe('');
      await paste(page, 'Pasted and left');
      await page.getByLabel('Quite').check();
      await press(page, 'Hand in this task');
      await heading(page, 'Thank you, your work is in');
      expect(await filesOf(study)).toEqual([
        'deliverable memo.txt: First',
        'deliverable memo (2).txt: Second',
        'log log.txt: Uploaded',
        'log conversation.txt: Pasted',
        'log conversation (2).txt: Pasted and left',
      ]);
      await expect.poll(() => storedBy(page)).not.toMatch(/Pasted|satisfaction/);
    });

    it('outlasts a cut network, a restart, a reload and a replaced link', async () => {
      const study = await newStudy('outage');
      const { page } = await atTask(study, PHONE_IN_THE_DARK);
      await page.context().setOffline(true);
      await addFiles(page, 'Add your work', ['memo.txt', 'Picked offline']);
      await expectText(main(page), /memo\.txt is not sent yet\. The service could not be reached.*Send again/s);
      await expectUsable(page);
      await page.context().setOffline(false);
      await restart(async () => {
        await paste(page, 'Typed in the outage');
        await page.getByLabel('Quite').check();
        await page.getByLabel('Anything to add?').fill('Bumpy');
        await press(page, 'Hand in this task');
        await expectText(page.locator('form', { hasText: 'How did it go?' }), /could not be reached/);
      });

      const { link } = await study.relink((await study.workers())[0].id);
      await page.goto('about:blank');
      await page.goto(link);
      await page.getByRole('button', { name: 'Remove memo.txt' }).waitFor();
      expect(await page.getByLabel('The whole conversation').isVisible()).toBe(true);
      await press(page, 'Hand in this task');
      await heading(page, 'Thank you, your work is in');
      expect(await filesOf(study)).toEqual([
        'deliverable memo.txt: Picked offline',
        'log conversation.txt: Typed in the outage',
      ]);
      expect(await study.submission((await study.submissions())[0].id)).toMatchObject({
        satisfaction: 4,
        comment: 'Bumpy',
      });
    });

    it('is kept while they agree to a new consent form', async () => {
      const study = await newStudy('consent');
      const { page } = await atTask(study);
      await paste(page, 'A long chat');
      await page.getByLabel('Quite').check();
      await study.update({ ...study.definition, consent: { version: '2', text: 'We keep more.' } });
      await addFiles(page, 'Add your work', ['memo.txt', 'Work']);
      await expectText(main(page), /consent form has changed.*Your work is kept.*We keep more/s);
      await agree(page);
      await page.getByRole('button', { name: 'Remove memo.txt' }).waitFor();
      await press(page, 'Hand in this task');
      await heading(page, 'Thank you, your work is in');
      expect(await filesOf(study)).toEqual(['deliverable memo.txt: Work', 'log conversation.txt: A long chat']);
    });

    it('is not passed off as handed in when another tab got there first', async () => {
      const { page, worker } = await atTask(await newStudy('tabs'));
      await handIn(worker);
      await addFiles(page, 'Add your work', ['late.txt', 'Late']);
      await expectText(main(page), /already gone past that step.*your work is in/s);
    });
  });

  describe('the open link', () => {
    it('lets an enrolled worker back into a study that is full or closed, and nobody else', async () => {
      const study = await newStudy('full', { cap: 1 });
      const { link } = await study.makeOpenLink();
      const page = await site.open(link, PHONE_IN_THE_DARK);
      await enrol(page, 'abc');
      await nameJob(page);
      await press(page, 'Start the first task');
      await heading(page, 'Your finished work');
      for (const reason of ['is full', 'has closed']) {
        await page.goto(link);
        await expectText(main(page), `This study ${reason}`);
        await page.getByLabel('Your participant id').fill('other');
        await press(page, 'Carry on');
        await expectText(main(page), /is not signed in on this browser/);
        await expectUsable(page);
        await page.getByLabel('Your participant id').fill('ABC');
        await press(page, 'Carry on');
        await heading(page, 'Your finished work');
        await study.setStatus({ closed: true });
      }
      expect(await study.workers()).toMatchObject([{ name: 'abc', occupationTitle: 'Accountants and Auditors' }]);
    });

    it('asks for the id that Prolific left unfilled, and shows a consent form that changed meanwhile', async () => {
      const study = await newStudy('placeholder');
      const page = await site.open(`${(await study.makeOpenLink()).link}&participant={{%PROLIFIC_PID%}}`);
      await enrol(page, 'my id');
      await page.locator('[name=participant][aria-invalid=true]').waitFor();
      await study.update({ ...study.definition, consent: { version: '2', text: 'We keep more.' } });
      await enrol(page, '5f3a9c');
      await expectText(main(page), /We keep more.*consent form has changed/s);
      expect(await page.getByLabel('I have read this').isChecked()).toBe(false);
      await agree(page);
      await heading(page, 'What is your job?');
      expect(await study.workers()).toMatchObject([{ name: '5f3a9c', consents: [{ version: '2' }] }]);
    });

    it('opens nothing for the id of a worker who has signed out, though their personal link works', async () => {
      const { link } = await (await newStudy('shared')).makeOpenLink();
      const page = await site.open(link);
      await enrol(page, 'abc');
      await nameJob(page);
      await press(page, 'Start the first task');
      await paste(page, 'Private words');
      await page.getByText('Come back later').click();
      const personal = await page.getByRole('textbox', { name: 'Your personal link' }).inputValue();
      await Promise.all([answerDialog(page, 'accept'), press(page, 'Sign out of this computer')]);
      await heading(page, 'You have signed out');
      expect(page.url() + (await storedBy(page))).not.toMatch(/csw_|abc|Private words/);

      await page.goto(link);
      await enrol(page, 'abc');
      await expectText(main(page), /already joined this study/);
      await page.goto(personal);
      await heading(page, 'Your finished work');
    });
  });

  describe("a grader's", () => {
    it('needs a choice for each open criterion, shows its total, outlasts a restart, and is confirmed', async () => {
      const study = await newStudy('whole');
      const { id, page } = await grading(study, 'A disputed memo', PHONE_IN_THE_DARK);
      const [agreed, disputed] = await page.locator('fieldset').all();
      expect(await agreed.getByLabel('True of the work').isChecked()).toBe(true);
      expect(await disputed.locator(':checked').count()).toBe(0);
      await expectText(disputed, /The judges differ/);
      await expectText(page.locator('output'), '60.0 out of 100, with 1 criterion to go');
      expect(await main(page).innerText()).not.toContain('Send back');
      await expectUsable(page);

      const asked = [];
      page.on('dialog', (dialog) => asked.push(dialog.message()));
      await disputed.getByLabel('Evidence').pressSequentially('One page\nor so');
      await press(page, 'Record the grade');
      expect(asked).toEqual([]);
      await disputed.getByLabel('True of the work').check();
      await Promise.all([answerDialog(page, 'dismiss'), press(page, 'Record the grade')]);
      expect([asked, (await study.submission(id)).state]).toEqual([['Record 100.0 out of 100?'], 'review']);

      await restart(async () => {
        await Promise.all([answerDialog(page, 'accept'), press(page, 'Record the grade')]);
        await expectText(main(page), /could not be reached/);
      });
      await page.reload();
      await Promise.all([answerDialog(page, 'accept'), press(page, 'Record the grade')]);
      await expectText(main(page), /Recorded: 100\.0/);
      expect((await study.submission(id)).marks[1]).toEqual({ points: 40, evidence: 'One page\nor so' });
      expect(await storedBy(page)).not.toContain('One page');
    });

    it("does not replace another grader's unseen, and is kept", async () => {
      const study = await newStudy('clash');
      const { id, page } = await grading(study, 'A disputed memo');
      await page.getByLabel('Not true').last().check();
      await study.grade(id, { marks: [{ points: 0 }, { points: 40 }] });
      await Promise.all([answerDialog(page, 'accept'), press(page, 'Record the grade')]);
      await expectText(main(page), /graded since you began, and has the score 40\.0.*nothing was saved/s);
      await page.getByLabel('Reason for the regrade').fill('The total is right');
      const [question] = await Promise.all([answerDialog(page, 'accept'), press(page, 'Regrade')]);
      expect(question).toBe('Replace the score of 40.0 with 60.0 out of 100?');
      await expectText(main(page), /Recorded: 60\.0/);
    });

    it('page follows a submission that is sent back to the queue', async () => {
      const { page } = await grading(await newStudy('again'), 'A puzzling memo');
      canJudge = true;
      await press(page, 'Send back to the queue');
      await expectText(main(page), /Graded by the judges.*has the score 100\.0/s);
    });
  });
});
