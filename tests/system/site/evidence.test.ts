import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { WorkerClient } from '../../../src/client/worker-client.ts';
import { expectText, expectUsable, PHONE_IN_THE_DARK, previewOf, settled, useSite } from '../../support/browser.ts';
import { cli } from '../../support/cli.ts';
import { FINISH, REMOTE_TRIP, sit } from '../../support/live.ts';
import { chromiumPath } from '../../support/prerequisites.ts';
import { episode } from '../../support/service.ts';
import { ACCOUNTANT, CLAUDE_CODE_LOG, definitionOf, handIn, taskOf, tokenIn } from '../../support/study.ts';
import { press } from '../../support/study-pages.ts';

const MARKUP = '<img src=x onerror="alert(1)">';

describe.skipIf(!chromiumPath)('evidence', () => {
  const site = useSite();

  it("goes from a worker's tick, through the operator's release, to the vendor and the public", async () => {
    const { operator } = site;
    const criteria = [{ category: 'Accuracy', description: 'The total is 4,217.', points: 60 }];
    await operator.taskBank.putTask('sum', taskOf({ rubric: { criteria } }));
    await operator.studies.create(definitionOf({ agents: [{ id: 'orca', setup: 'Start it.' }] }));
    const [study, board] = [operator.studies.study('pilot'), operator.board('pilot')];
    await board.update({ visibility: 'public' });
    const [{ link }] = await study.invite(['Ada']);
    const ada = new WorkerClient({ url: site.url, key: tokenIn(link) });
    await ada.consent('1');
    await ada.chooseOccupation(ACCOUNTANT);
    await handIn(ada, `${MARKUP} in /home/ada/sum`, { log: CLAUDE_CODE_LOG });
    const {
      episode: { number },
    } = await study.grade((await study.submissions())[0].id, { marks: [{ points: 45 }] });
    await board.putAgent('orca', { vendor: 'Acme' });
    const vendor = await operator.createKey({ role: 'vendor', vendor: 'Acme', boards: ['pilot'] });

    const desk = await site.open('/console?board=pilot&tab=evidence', { key: site.key, ...PHONE_IN_THE_DARK });
    await expectText(desk.locator('tbody'), /Not given\s+Operator\s+3/);
    await expectUsable(desk);
    await desk.getByRole('link', { name: String(number), exact: true }).click();
    await expectText(desk.locator('main'), /has not agreed/);
    expect(await desk.getByRole('button', { name: 'Release to the vendor' }).isDisabled()).toBe(true);

    const worker = await site.open(link, PHONE_IN_THE_DARK);
    expect(await worker.getByLabel('may show my files').isChecked()).toBe(false);
    await worker.getByLabel('may show my files').check();
    await expectText(worker.locator('main'), /Saved. Your work may be shown/);
    await expectUsable(worker);

    await desk.reload();
    await desk
      .getByLabel('Attach files')
      .setInputFiles({ name: 'note.txt', mimeType: 'text/plain', buffer: Buffer.from('Mine') });
    await desk.getByRole('checkbox', { name: 'note.txt' }).uncheck();
    await press(desk, 'Release to the vendor');
    await expectText(desk.locator('main'), /Shown to: Its vendor[\s\S]*Released\./);
    await settled(desk);
    await expectUsable(desk);

    const address = `/episodes/${number}?board=pilot`;
    const theirs = await site.open(address, { key: vendor.key, ...PHONE_IN_THE_DARK });
    await press(theirs, 'Read delivered/answer.txt');
    await expectText(theirs.locator('main'), /Accuracy\s+45 of 60[\s\S]*1 file is not shown[\s\S]*Add it up\./);
    await expectText(theirs.locator('.file-text'), `${MARKUP} in ~/sum`);
    expect(await theirs.locator('main').innerText()).not.toMatch(/4,217|note\.txt|marks\.json/);
    const [download] = await Promise.all([
      theirs.waitForEvent('download'),
      press(theirs, 'Download delivered/answer.txt'),
    ]);
    expect(readFileSync(await download.path(), 'utf8')).toBe(`${MARKUP} in ~/sum`);
    await expectUsable(theirs);

    const visitor = await site.open(address);
    await expectText(visitor.locator('main'), /75\.0[\s\S]*3 files are not shown/);
    expect(await visitor.locator('main').innerText()).not.toContain('Accuracy');
    desk.once('dialog', (dialog) => dialog.accept());
    await press(desk, 'Publish');
    await expectText(desk.locator('main'), /Published\./);
    await visitor.reload();
    await expectText(visitor.locator('main'), /Accuracy[\s\S]*Add it up\./);

    await worker.getByLabel('may show my files').uncheck();
    await expect.poll(async () => (await board.evidence(number)).consent).toBe('not-given');
    await desk.reload();
    await expectText(desk.locator('main'), /has not agreed/);
    expect(await desk.locator('main').innerText()).not.toContain('Everyone');
    const listing = ['evidence', 'list', '--url', site.url, '--board', 'pilot'];
    expect((await cli(listing, { env: { COLLABSKILL_KEY: site.key } })).stdout).toMatch(
      /answer\.txt .* operator +not-given/,
    );
  });

  it('a person in a live session chooses after rating it, and finds their episode', async () => {
    const { person: link } = await site.operator.live.start(REMOTE_TRIP);
    const person = sit(link, fetch);
    await person.act(FINISH);
    await person.following;
    const { number } = (await person.client.rate({ outcome: 3, collaboration: 3 })).episode;
    const page = await site.open(link, PHONE_IN_THE_DARK);
    await page.getByLabel('may show my files').check();
    await expectText(page.locator('main'), /Saved. Your work may be shown/);
    await expectUsable(page);
    expect((await site.operator.board('live').evidence(number)).consent).toBe('given');
    await page.getByRole('link', { name: `Episode ${number}` }).click();
    await expectText(page.locator('main'), /1 file is not shown/);
  });

  it('any episode has a page, and what to improve leads a vendor to its worst', async () => {
    await site.operator.createBoard({ id: 'field' });
    const board = site.operator.board('field');
    const effort = { rounds: 3, minutes: 12.5, utility: [0, 10, 20] };
    const posts = ['V', 'R'].flatMap((agent) =>
      Array.from({ length: 12 }, (_, at) =>
        episode(agent, `w${at}`, (agent === 'V' ? 20 : 85) + at, { task: `t${at % 2}`, effort }),
      ),
    );
    const { episodes } = await board.post(posts);
    for (const [at, { number }] of episodes.entries()) {
      const marks = { categories: [{ name: 'Accuracy', points: posts[at].score, outOf: 100 }] };
      await board.attachEvidence(number, 'marks.json', new Blob([JSON.stringify(marks)]));
    }
    await board.regrade(episodes[23].number, 90, 'A criterion was missed');
    await board.putAgent('V', { vendor: 'Tide' });
    const { key } = await site.operator.createKey({ role: 'vendor', vendor: 'Tide', boards: ['field'] });

    const page = await site.open('/agents/R?board=field', { key, ...PHONE_IN_THE_DARK });
    expect(await page.locator('main').innerText()).not.toContain('What to improve');
    await page.goto('/agents/V?board=field');
    const categories = page.getByRole('region', { name: 'Rubric categories, against the field' });
    await expectText(categories, /Accuracy\s+64\.5 behind\s+25\.5\s+.* to .*, 12 episodes\s+90\.0\s+.*11 episodes/);
    await settled(page);
    await expectUsable(page);
    await categories.getByRole('link').first().click();
    await expectText(page.locator('main'), /Episode 2\b[\s\S]*Accuracy\s+20 of 100/);

    const visitor = await site.open('/episodes?board=field&status=regraded');
    await visitor.getByRole('link', { name: '25', exact: true }).click();
    await expectText(visitor.locator('main'), /First graded 96[\s\S]*Regraded\s+A criterion was missed[\s\S]*no files/);
    await visitor.getByRole('img', { name: 'It goes from 0 to 20 in 3 rounds.' }).waitFor();
    await expectUsable(visitor);
    expect((await previewOf(visitor.url())).description).toBe('R scored 90.0 of 100. The episode is counted.');
    await visitor.goto('/episodes/999?board=field');
    await expectText(visitor.getByRole('alert'), /no episode 999/);
  });
});
