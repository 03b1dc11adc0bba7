import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { SeatClient } from '../../../src/client/index.ts';
import { FINISH, REMOTE_TRIP, say, sit } from '../../support/live.ts';
import { episode, refusalOf } from '../../support/service.ts';
import { store } from '../../support/stores.ts';
import { definitionOf, handIn, startStudy, taskOf, tokenIn } from '../../support/study.ts';

const READS = [
  '/leaderboard?include=transparency,coverage,tasks',
  '/leaderboard?of=workers',
  '/episodes?status=all',
  '/episodes.csv?status=all',
  '/ledger.jsonl',
  '/feed.atom',
];

const POSTED = ['id', 'metadata'];
const LIVE = ['chat', 'comment', 'request', 'table'];
const STUDY = ['answer', 'deliverable', 'filename', 'log', 'evidence', 'studychat'];
const EVERYTHING = ['worker', ...POSTED, ...LIVE, ...STUDY].sort();

/** Which of the strings `MARK-who-what` the database's files hold. */
function onDisk(db, who) {
  const bytes = readdirSync(dirname(db)).map((name) => readFileSync(join(dirname(db), name), 'latin1'));
  return EVERYTHING.filter((what) => bytes.some((file) => file.includes(`MARK-${who}-${what}`)));
}

async function startEverything() {
  const service = await startStudy({ survey: [{ id: 'about', text: 'About you?', when: 'before' }] });
  const { operator } = service;
  const live = { environment: 'travel-planning', case: 0 };
  await operator.taskBank.putTask('trip', taskOf({ occupations: [], rubric: undefined, live }));
  await operator.studies.create(
    definitionOf({ id: 'trips', tasks: ['trip'], agents: [{ id: 'p', live: 'baseline' }] }),
  );
  await operator.createBoard({ id: 'other' });
  for (const id of ['pilot', 'trips']) await operator.board(id).update({ visibility: 'public' });
  return service;
}

/** Brings one person in by every way that there is. */
async function plant({ operator, app, clientWith, join: joinPilot, study, workerWith, runQueue }, who) {
  const mark = (what) => `MARK-${who}-${what}`;
  const worker = mark('worker');
  const fetch = (url, init) => app.request(url, init);

  for (const board of ['main', 'other'])
    await operator.board(board).post(episode('A', worker, 50, { id: mark('id'), metadata: { a: mark('metadata') } }));

  const { link } = await operator.live.invite({ worker, sessions: 3 });
  const invited = clientWith(tokenIn(link)).live;
  const played = sit((await operator.live.start({ ...REMOTE_TRIP, worker })).person, fetch);
  await played.act(say(mark('chat')));
  await played.act(FINISH);
  await played.following;
  await played.client.rate({ outcome: 3, collaboration: 3, comment: mark('comment') });
  await invited.startInvited({ task: 'travel-planning', agent: 'baseline', request: mark('request') });
  const analysis = { task: 'tabular-analysis', agent: 'heron', remote: true, request: 'Sum it.', worker };
  await new SeatClient((await operator.live.start(analysis)).person, { fetch }).addFile(
    'a.csv',
    new Blob([mark('table')]),
  );

  const participant = await joinPilot(worker);
  await participant.answer('before', { about: mark('answer') });
  await handIn(participant, mark('deliverable'), { name: `${mark('filename')}.txt`, log: mark('log') });
  const marks = [{ points: 60, evidence: mark('evidence') }, { points: 20 }];
  await study.grade((await study.submissions()).find(({ id }) => id.includes(participant.id)).id, { marks });

  const [invitation] = await operator.studies.study('trips').invite([worker]);
  const traveller = workerWith(tokenIn(invitation.link));
  await traveller.consent('1');
  await traveller.chooseOccupation('13-2011.00');
  await traveller.startTask();
  await sit(`http://localhost${(await traveller.openWorkspace(1)).path}`, fetch).act(say(mark('studychat')));
  await runQueue();
  return worker;
}

const erase = ({ operator }, body) => operator.call('POST /api/v1/erasures', { body });

it.runIf(store === 'sqlite')(
  'what a worker gave by any way in reaches no outsider, and one erasure removes it all',
  async () => {
    const service = await startEverything();
    const { operator, call, db, addVendor, logged } = service;
    const [gone] = [await plant(service, 'gone'), await plant(service, 'kept')];
    const boards = (await operator.boards()).map(({ id }) => id);
    expect(boards.toSorted()).toEqual(['live', 'main', 'other', 'pilot', 'trips']);
    const vendor = await addVendor('Acme', [], boards);
    const scores = () =>
      Promise.all(boards.map(async (id) => (await operator.board(id).episodes()).episodes.map(({ score }) => score)));
    const before = await scores();

    for (const key of [undefined, vendor.key]) {
      for (const path of [
        '/api/v1/boards',
        ...boards.flatMap((id) => READS.map((read) => `/api/v1/boards/${id}${read}`)),
      ]) {
        const { status, text } = await call('GET', path, { key });
        expect([path, status, text.includes('MARK')]).toEqual([path, 200, false]);
      }
      for (const path of ['live/sessions', 'live/invitations', 'studies/pilot/workers'])
        expect((await call('GET', `/api/v1/${path}`, { key })).status).toBe(key ? 403 : 401);
    }
    expect(onDisk(db, 'gone')).toEqual(EVERYTHING);

    const { pseudonyms, ...counts } = await erase(service, { id: gone });
    expect(pseudonyms.map(({ board }) => board).sort()).toEqual(['live', 'main', 'other']);
    expect(counts).toEqual({ liveSessions: 3, invitations: 1, studies: 2 });
    expect([onDisk(db, 'gone'), onDisk(db, 'kept')]).toEqual([[], EVERYTHING]);

    await service.runQueue(60);
    expect([onDisk(db, 'gone'), await scores()]).toEqual([[], before]);
    expect(JSON.stringify(logged)).not.toContain('MARK');
    expect((await refusalOf(erase(service, { id: gone }))).status).toBe(404);
  },
);

it.runIf(store === 'sqlite')(
  "an erasure on one board takes what lies behind that board's episodes, and no more",
  async () => {
    const service = await startEverything();
    const { operator, db } = service;
    const worker = await plant(service, 'one');
    const without = (...erased) => EVERYTHING.filter((what) => !erased.flat().includes(what));

    expect((await refusalOf(erase(service, { id: worker, vendor: 'Acme' }))).status).toBe(404);
    expect(await erase(service, { id: worker, board: 'main' })).toMatchObject({ liveSessions: 0, studies: 0 });
    expect(onDisk(db, 'one')).toEqual(EVERYTHING);

    for (const id of ['live', 'pilot']) {
      const board = operator.board(id);
      await board.eraseWorker((await board.episodes()).episodes[0].worker);
    }
    expect(onDisk(db, 'one')).toEqual(without(LIVE, ['answer', 'deliverable', 'filename', 'log', 'evidence']));
    expect(await operator.live.invitations()).toEqual([]);
  },
);
