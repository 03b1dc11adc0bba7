import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { unzipRuns } from '../../../src/cli/live/unzip-runs.ts';
import { takeSeat } from '../../../src/client/index.ts';
import { FolderMirror } from '../../../src/gym/folder/mirror.ts';
import { saveAction } from '../../../src/gym/folder/protocol.ts';
import { MirroredFolder } from '../../../src/platform/sandbox/mirrored-folder.ts';
import { cliJson } from '../../support/cli.ts';
import { xlsxOf } from '../../support/documents.ts';
import { ANSWERS, BY_CHECK, BY_RUBRIC, importFolder } from '../../support/flowers.ts';
import { marksFor } from '../../support/judges.ts';
import { eventually, FINISH, run, say, sit, withModel } from '../../support/live.ts';
import { hasSandbox } from '../../support/prerequisites.ts';
import { scratchPath } from '../../support/scratch.ts';
import { refusalOf } from '../../support/service.ts';
import { runSql } from '../../support/stores.ts';
import { tokenIn } from '../../support/study.ts';
import { folderOf } from '../../support/task-folders.ts';
import { startLive } from './start-live.ts';

const FLOWERS = { task: 'flowers', agent: 'heron', remote: true };

const hashOf = (text) => createHash('sha256').update(text).digest('hex');
const write = (path, text, more) => ({ ...run('WRITE_FILE', { path, text }), ...more });
const read = async (seat, path) => (await seat.client.download((await seat.view()).shared.files[path].hash)).text();

async function startWith(files, options) {
  const service = await startLive(options);
  await importFolder(service.operator, files);
  return service;
}

describe.skipIf(!hasSandbox())("a bank's task, played live", () => {
  it('is scored round by round on the version that it began with, and exported for evaluate', async () => {
    const { begin, live, operator } = await startWith(BY_CHECK);
    const { id, person, agent } = await begin(FLOWERS);
    await importFolder(operator, { ...BY_CHECK, 'check/run': `#!/bin/sh\necho '{"score": 1}'` });
    await agent.act(write('order.txt', 'roses'));
    await person.act(say('And lupins.'));
    await agent.act(run('RUN_COMMAND', { command: 'printf "\\nlupins" >> order.txt; echo > "données & notes.md"' }));
    expect((await person.client.view()).briefing.hidden[0]).toBe('You want lupins. BRIEF-MARK');
    expect(JSON.stringify(await agent.client.view())).not.toContain('BRIEF-MARK');
    await person.act(FINISH);
    await Promise.all([person.following, agent.following]);
    const summary = await person.client.rate({ outcome: 4, collaboration: 4 });
    expect(summary).toMatchObject({ title: 'Flowers', bankTask: 'flowers', score: 50, canCompare: false });
    expect(JSON.stringify([summary, person.events(), agent.events()])).not.toMatch(ANSWERS);
    expect((await operator.board('live').episodes()).episodes).toMatchObject([
      {
        task: 'flowers',
        agent: 'heron',
        occupation: '13-1022.00',
        sector: '42',
        score: 50,
        effort: { utility: [25, 50] },
      },
    ]);

    const [folder] = await unzipRuns(await live.export(), scratchPath('runs'));
    const delivered = join(folder, `results/env_shared_folder_0_${id}/delivered`);
    expect(readFileSync(join(delivered, 'order.txt'), 'utf8')).toBe('roses\nlupins');
    expect(readFileSync(join(delivered, 'données & notes.md'), 'utf8')).toBe('\n');
    for (const flags of [[], ['--rescore', '--task', folderOf(BY_CHECK)]])
      expect(await cliJson(['evaluate', folder, ...flags])).toMatchObject([
        { taskPerformance: { value: 0.5 }, effortScaling: { firstDraft: { value: 0.25 } } },
      ]);
  });

  it('is marked by its rubric if it has no check', async () => {
    const { settings, asked } = await withModel((question) => marksFor(question, 0.7));
    const { begin } = await startWith(BY_RUBRIC, { settings });
    const { person } = await begin(FLOWERS);
    await person.act(write('order.txt', 'roses'));
    await person.act(FINISH);
    await person.following;
    expect((await person.client.rate({ outcome: 4, collaboration: 4 })).score).toBe(70);
    expect(asked).toHaveLength(1);
  });

  it("lets a remote agent work on its own disk, beside the person's edits, through a restart", async () => {
    const first = await startWith({ ...BY_CHECK, 'reference/order.txt': 'roses\nasters\n' });
    const { links, person } = await first.begin(FLOWERS);
    const [disk, leaving] = [await MirroredFolder.create(), new AbortController()];
    onTestFinished(() => leaving.abort() ?? disk.dispose());
    const mirror = new FolderMirror(await takeSeat(links.agent, { fetch: first.fetch, signal: leaving.signal }), disk);
    await mirror.pull();
    const { revision: basedOn } = await person.view();
    writeFileSync(join(disk.path, 'order.txt'), 'roses\nlupins\n');
    expect(await mirror.push()).toMatchObject({ saved: ['order.txt'] });
    leaving.abort();
    person.leave();
    await first.stop();

    const again = sit(links.person, (await startLive({ db: first.db })).fetch);
    expect(await again.act(write('order.txt', 'roses\ndahlias\n', { basedOn }))).toMatchObject({ ok: false });
    expect(await again.act(write('order.txt', 'tulips\nasters\n', { basedOn }))).toEqual({ ok: true });
    expect(await read(again, 'order.txt')).toBe('tulips\nlupins\n');
    await again.act(run('RESTORE_ROUND', { round: 0 }));
    expect(await read(again, 'order.txt')).toBe('roses\nasters\n');
  });

  it("gives a seat no bytes but its session's, and erases them with it", async () => {
    const { begin, live, db } = await startWith(BY_CHECK);
    const [mine, other] = [await begin(FLOWERS), await begin(FLOWERS)];
    const { hash: foreign } = await other.person.client.upload(new Blob(['Not yours.']));
    await mine.person.view();
    for (const hash of [foreign, hashOf(BY_CHECK['check/run']), hashOf('SOLUTION-MARK')]) {
      expect((await refusalOf(mine.agent.client.download(hash))).status).toBe(404);
      expect((await refusalOf(mine.person.client.preview(hash, { name: 'a.pdf' }))).status).toBe(404);
      expect((await mine.agent.act(saveAction([{ path: 'a.txt', hash }]))).error).toMatch(/not been uploaded/);
    }
    const holders = () => runSql(db, `select id from files where hash = '${foreign}'`);
    expect(await holders()).toHaveLength(1);
    await live.erase(other.id);
    expect(await holders()).toEqual([]);
    expect(await read(mine.agent, 'stock.txt')).toBe('STOCK-MARK');
  });

  it("holds back a remote agent's writes, commands and uploads for a person who wants to be asked", async () => {
    const { person, agent } = await (await startWith(BY_CHECK)).begin({ ...FLOWERS, askFirst: true });
    const { hash } = await agent.client.upload(new Blob(['c']));
    for (const action of [
      write('a', 'a'),
      run('RUN_COMMAND', { command: 'echo > b' }),
      saveAction([{ path: 'c', hash }]),
    ])
      await agent.act(action);
    const { pending, shared } = await person.view();
    expect([pending.length, Object.keys(shared.files)]).toEqual([3, ['stock.txt']]);
    await person.act({ type: 'accept', id: pending[2].id });
    await eventually(async () => Object.keys((await person.view()).shared.files)).toEqual(['stock.txt', 'c']);
  });

  it('shows a workbook as cells, and says why a damaged document cannot be shown', async () => {
    const { client } = (await (await startWith(BY_CHECK)).begin(FLOWERS)).person;
    const preview = async (name, bytes) => client.preview((await client.upload(new Blob([bytes]))).hash, { name });
    expect((await preview('a.xlsx', await xlsxOf([['Roses', null, 12], ['<b>']]))).sheets).toEqual([
      {
        name: 'Sheet1',
        height: 2,
        width: 3,
        rows: [
          [{ text: 'Roses' }, null, { text: '12' }],
          [{ text: '<b>' }, null, null],
        ],
      },
    ]);
    expect((await preview('a.docx', 'Hello')).problem).toMatch(/a.docx is damaged/);
  });

  it('is opened only by an invitation that names it, or the whole bank', async () => {
    const { settings } = await withModel(() => ({ answer: {} }));
    const { live, clientWith, operator } = await startWith(BY_CHECK, { settings });
    await importFolder(operator, { ...BY_CHECK, 'task.toml': BY_CHECK['task.toml'].replace('flowers', 'trees') });
    const guestOf = async (task) => clientWith(tokenIn((await live.invite({ task, sessions: 5 })).link)).live;
    const offered = async (guest) =>
      (await guest.invitedCatalog()).tasks.flatMap(({ bankTasks = [] }) => bankTasks.map(({ id }) => id));
    const start = (guest, task) =>
      guest.startInvited({ task, agent: 'collaborative:compatible/m' }).then(
        () => 201,
        ({ status }) => status,
      );

    const [any, one, all] = [await guestOf(), await guestOf('flowers'), await guestOf('shared-folder')];
    expect([await offered(any), await offered(one), await offered(all)]).toEqual([
      [],
      ['flowers'],
      ['flowers', 'trees'],
    ]);
    for (const [guest, statuses] of [
      [any, [422, 422, 422, 422]],
      [one, [201, 403, 403, 403]],
      [all, [201, 201, 422, 422]],
    ])
      expect(
        await Promise.all(['flowers', 'trees', 'absent', 'shared-folder'].map((task) => start(guest, task))),
      ).toEqual(statuses);
    await operator.taskBank.retireTask('trees');
    expect([await offered(all), await start(all, 'trees')]).toEqual([['flowers'], 422]);
  });
});
