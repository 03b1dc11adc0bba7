import { join } from 'node:path';
import { zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import writeXlsxFile from 'write-excel-file/node';
import { expectText, expectUsable, PHONE_IN_THE_DARK, useSite } from '../../support/browser.ts';
import { cliJson } from '../../support/cli.ts';
import { chromiumPath } from '../../support/prerequisites.ts';
import { scratchFile } from '../../support/scratch.ts';
import { folderOf, ONET_FILES } from '../../support/task-folders.ts';

const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const list = (page, name) => page.getByRole('combobox', { name, exact: true });
const zipOf = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])));

describe.skipIf(!chromiumPath)("the console's imports", () => {
  const site = useSite(() => ({ args: ['--no-demo'] }));
  const command = (...args) => cliJson([...args, '--db', site.db]);
  const episodesOn = async (board) => (await site.operator.board(board).episodes({ limit: 10_000 })).episodes;

  async function openUpload(board, path, options) {
    await site.operator.createBoard({ id: board });
    const page = await site.open(`/console?tab=upload&board=${board}`, { key: site.key, ...options });
    await page.getByLabel('Choose a file').setInputFiles(path);
    return page;
  }

  it('asks for what a workbook leaves open, lists its bad rows, and gives rows the ids that the command gives', async () => {
    const sheet = (name, data) => ({ sheet: name, data });
    const work = [
      ['Pilot, spring'],
      ['Bot', 'Participant', 'Rating (1-5)', 'Date', 'Remarks'],
      ['orca', 'Zoë', 5, '01/02/2026', 'Quick'],
      ['heron', 'Zoë', 2, '03/02/2026'],
      ['heron', 'Ann', 'good', '04/02/2026'],
    ];
    const path = scratchFile(
      'pilot.xlsx',
      await writeXlsxFile([sheet('Notes', [['None']]), sheet('Work', work)]).toBuffer(),
    );
    const page = await openUpload('pilot', path, { ...PHONE_IN_THE_DARK, timezoneId: 'Asia/Tokyo' });
    const [alert, main] = [page.getByRole('alert'), page.locator('main')];

    await expectText(alert, /No column looks like agent\. Name it with the “Agent” list/);
    await expectUsable(page);
    await list(page, 'Agent').selectOption('Bot');
    await expectText(alert, /day first or month first\. Say which with the “Order of dates” list/);
    await list(page, 'Order of dates').selectOption('Day first');
    await expectText(alert, /Choose 1 and 5 as the worst and best score/);
    await page.getByLabel('Worst score').fill('1');
    await page.getByLabel('Best score').fill('5');
    await expectText(main, /Ignored columns: Remarks\.[\s\S]*5\s+Rating \(1-5\)\s+"good" is not a number/);
    expect(await main.innerText()).not.toContain('--');
    await expectUsable(page);
    expect(await page.getByRole('button', { name: 'Import 2 episodes' }).isDisabled()).toBe(true);
    expect(await episodesOn('pilot')).toEqual([]);

    await page.getByLabel('Leave out 1 bad row').check();
    await press(page, 'Import 2 episodes');
    await expectText(main, /Imported 2 episodes\.\s+Left out 1 bad row/);
    expect(await episodesOn('pilot')).toMatchObject([
      { agent: 'orca', score: 100, posted: { worker: 'Zoë', completedAt: '2026-02-01T00:00:00.000Z' } },
      { agent: 'heron', score: 25 },
    ]);
    const flags = ['--column', 'agent=Bot', '--date-order', 'dmy', '--scale', '1:5', '--skip-invalid'];
    expect(await command('import', path, '--board', 'pilot', ...flags)).toMatchObject({ counted: 0, duplicate: 2 });
  });

  it('warns of marks out of 20, and reads a second upload as it read the first', async () => {
    const path = scratchFile('marks.csv', 'Bot;worker;score\norca;ann;12,5\nheron;ann;17');
    const page = await openUpload('marks', path);
    await list(page, 'Agent').selectOption('Bot');
    await expectText(page.locator('main'), /No score is above 20/);
    await page.getByLabel('Best score').fill('20');
    await expectText(page.locator('main'), /62\.5/);
    await press(page, 'Import 2 episodes');
    await page.getByLabel('Choose a file').setInputFiles(path);
    await expectText(page.locator('main'), /New episodes\s+0\s+Already on the board\s+2/);
  });

  it('says that a key in quotes is no key, and offers only what a site without studies can do', async () => {
    const page = await site.open('/console?tab=data', PHONE_IN_THE_DARK);
    const main = page.locator('main');
    await page.route('**/api/v1/studies', (route) =>
      route.fulfill({ status: 404, contentType: 'application/problem+json', json: { status: 404, errors: [] } }),
    );
    await page.getByLabel('Operator key').fill(`“${site.key}”`);
    await press(page, 'Sign in');
    await expectText(main, /That is not a key/);
    await page.getByLabel('Operator key').fill(site.key);
    await press(page, 'Sign in');
    await expectText(page.getByRole('navigation', { name: 'Console' }), /Applications\s+The whole site/i);
    expect(await main.innerText()).not.toContain('backup');
    const { x, width } = await page.getByRole('link', { name: 'Data', exact: true }).boundingBox();
    expect(x + width).toBeLessThanOrEqual(page.viewportSize().width);
    await expectUsable(page);
  });

  it('goes on after the tab closes half-way, though the board has like rows of another file', async () => {
    const rows = Array.from({ length: 1_500 }, (_, at) => `orca,w${at},${at % 100}`);
    const page = await openUpload('halves', scratchFile('many.csv', `agent,worker,score\n${rows.join('\n')}`));
    await command('import', scratchFile('other.csv', 'agent,worker,score\norca,w1400,77'), '--board', 'halves');
    const isWrite = (url) => url.pathname.endsWith('/episodes') && !url.search.includes('true');
    await page.route(isWrite, async (route) => {
      if (route.request().method() !== 'POST') return route.continue();
      await route.fetch();
      await route.abort();
    });
    await press(page, 'Import 1,500 episodes');
    await expectText(page.locator('main'), /could not be reached/);
    expect(await episodesOn('halves')).toHaveLength(1_001);

    const again = await page.context().newPage();
    const url = page.url();
    await page.close();
    await again.goto(url);
    await press(again, 'Import 500 episodes');
    await expectText(again.locator('main'), /Imported 500 episodes\.\s+1,000 were already there/);
    expect(await episodesOn('halves')).toHaveLength(1_501);
  });

  it('asks about a row that looks like a recorded one, and attaches the files that rows name', async () => {
    const csv = (score) => `agent,worker,score,evidence\norca,ann,50,\norca,bo,${score},\norca,di,40,\n`;
    const folder = folderOf({ 'e.csv': `${csv(61)}orca,cy,70,work/memo.txt\n`, 'work/memo.txt': 'A memo' });
    const page = await openUpload('mended', scratchFile('e.csv', csv(60)));
    await press(page, 'Import 3 episodes');
    await page.getByLabel('Choose a file').setInputFiles(join(folder, 'e.csv'));
    await expectText(page.locator('main'), /Row 3 looks like episode 3/);
    await expectUsable(page);
    await page.getByLabel('They are recorded already').check();
    await page.getByLabel('Choose the folder of evidence files').setInputFiles(folder);
    await press(page, 'Import 1 episode');
    await expectText(page.locator('main'), /Attached 1 file/);
    expect((await episodesOn('mended')).map(({ score }) => score)).toEqual([50, 60, 40, 70]);
    expect(await (await site.operator.board('mended').downloadEvidence(5, 'memo.txt')).text()).toBe('A memo');
  });

  it('takes the sample tasks as the command does, and a folder or zip of others, but nothing of a bad set', async () => {
    const page = await site.open('/console?tab=tasks', { key: site.key });
    const main = page.locator('main');
    await press(page, 'Add the synthetic samples');
    await expectText(main, /Imported 6 tasks: 6 new/);
    expect((await command('tasks', 'import', '--samples')).map(({ status }) => status)).toEqual(
      Array(6).fill('unchanged'),
    );

    const task = (id) => ({ [`${id}/task.toml`]: `title = "Task ${id}"`, [`${id}/prompt.md`]: 'Write a memo.' });
    await page
      .getByLabel('Choose a folder')
      .setInputFiles(folderOf({ ...task('a'), 'b/task.toml': 'title = "B"' }, 'set'));
    await expectText(main, /set\/b has no prompt\.md/);
    expect((await site.operator.taskBank.tasks()).tasks).toHaveLength(6);
    await page.getByLabel('Choose a folder').setInputFiles(folderOf({ ...task('a'), 'a/stray.csv': '1' }, 'set'));
    await expectText(main, /Imported 1 task: 1 new[\s\S]*set\/a\/stray\.csv is left out/);

    const record = {
      task_id: 'g1',
      sector: 'Government',
      occupation: 'Accountants and Auditors',
      prompt: 'Audit it.',
      reference_files: ['reference_files/x/books.txt', 'reference_files/x/lost.txt'],
    };
    const download = {
      'gdpval/data/tasks.jsonl': JSON.stringify(record),
      'gdpval/reference_files/x/books.txt': 'Books',
    };
    await page.getByLabel('Choose a zip or a file').setInputFiles(scratchFile('gdpval.zip', zipOf(download)));
    await expectText(main, /g1 lacks reference_files\/x\/lost\.txt/);
    await expectUsable(page);
    const { task: stored } = await site.operator.taskBank.task({ id: 'g1' });
    expect(stored).toMatchObject({ occupations: ['13-2011.00'], referenceFiles: [{ name: 'books.txt', size: 5 }] });
  });

  it('imports O*NET from its zip', async () => {
    const page = await site.open('/console?tab=occupations&search=wireman', { key: site.key, ...PHONE_IN_THE_DARK });
    await page.getByLabel('Choose the zip').setInputFiles(scratchFile('db_99_1_text.zip', zipOf(ONET_FILES)));
    await expectText(page.locator('main'), /Imported 6 occupations and 4 job titles[\s\S]*Electricians\s+47-2111\.00/);
    await expectUsable(page);
  });
});
