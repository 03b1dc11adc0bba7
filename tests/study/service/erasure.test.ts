import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { SeatClient } from '../../../src/client/index.ts';
import { marksFor } from '../../support/judges.ts';
import { edit, FINISH, REMOTE_TRIP, say, sit } from '../../support/live.ts';
import { episode, refusalOf } from '../../support/service.ts';
import { store } from '../../support/stores.ts';
import { ACCOUNTANT, definitionOf, handIn, startStudy, taskOf, tokenIn } from '../../support/study.ts';

const READS = [
  '/leaderboard?include=transparency,coverage,tasks',
  '/leaderboard?of=workers',
  '/episodes?status=all',
  '/episodes.csv?status=all',
  '/ledger.jsonl',
  '/feed.atom',
];

const POSTED = ['id', 'metadata', 'attachment', 'attachedname', 'marks'];
const LIVE = ['chat', 'editor', 'comment', 'request', 'table'];
const STUDY = ['answer', 'deliverable', 'filename', 'log', 'evidence', 'studychat'];
const RECRUITED = ['skip', 'remark', 'closing', 'exclusion', 'verdict', 'draft'];
const EVERYTHING = ['worker', ...POSTED, ...LIVE, ...STUDY, ...RECRUITED].sort();
const FROM_VENDOR = ['worker', ...POSTED].sort();

/** Which of the strings `MARK-who-what` the database's files hold. */
function onDisk(db, who) {
  const bytes = readdirSync(dirname(db)).map((name) => readFileSync(join(dirname(db), name), 'latin1'));
  return EVERYTHING.filter((what) => bytes.some((file) => file.includes(`MARK-${who}-${what}`)));
}

/** A judge whose evidence names the person whose work it is. */
function judgeByName(asked) {
  const [who] = /MARK-\w+/.exec(asked.prompt);
  const { answer } = marksFor(asked, 0.5);
  return { answer: { ...answer, marks: answer.marks.map((mark) => ({ ...mark, evidence: `${who}-verdict` })) } };
}

async function startEverything() {
  const service = await startStudy({
    mark: judgeByName,
    survey: [{ id: 'about', text: 'About you?', when: 'before' }],
  });
  const { operator } = service;
  const live = { environment: 'travel-planning', case: 0 };
  await operator.taskBank.putTask('trip', taskOf({ occupations: [], rubric: undefined, live }));
  await operator.studies.create(
    definitionOf({ id: 'trips', tasks: ['trip'], agents: [{ id: 'p', live: 'baseline' }] }),
  );
  const survey = [{ id: 'last', text: 'Anything else?', when: 'after' }];
  await operator.studies.create(definitionOf({ id: 'crowd', survey }));
  await operator.studies.create(definitionOf({ id: 'unfinished' }));
  await operator.createBoard({ id: 'other' });
  for (const id of ['pilot', 'trips', 'crowd', 'unfinished']) await operator.board(id).update({ visibility: 'public' });
  return service;
}

async function attach(board, number, mark) {
  for (const name of ['chat.log', `${mark('attachedname')}.txt`])
    await board.attachEvidence(number, name, new Blob([`${mark('attachment')} in /home/someone`]));
  await board.attachEvidence(number, 'marks.json', new Blob([JSON.stringify({ notes: mark('marks') })]));
}

/** Brings one person in by every way that there is. */
async function plant({ operator, app, clientWith, join: joinPilot, study, workerWith, runQueue }, who) {
  const mark = (what) => `MARK-${who}-${what}`;
  const worker = mark('worker');
  const fetch = (url, init) => app.request(url, init);

  for (const board of ['main', 'other']) {
    const posted = episode('A', worker, 50, { id: mark('id'), metadata: { a: mark('metadata') } });
    const [{ number }] = (await operator.board(board).post(posted)).episodes;
    await attach(operator.board(board), number, mark);
    // A has no vendor, so this shows nothing to anyone. It leaves a second copy to erase.
    await operator.board(board).showEvidence(number, { shownTo: 'vendor', workerAgreed: true });
  }

  const { link } = await operator.live.invite({ worker, sessions: 3 });
  const invited = clientWith(tokenIn(link)).live;
  const played = sit((await operator.live.start({ ...REMOTE_TRIP, worker })).person, fetch);
  await played.act(say(mark('chat')));
  for (const text of [mark('editor'), '']) await played.act(edit(text));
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

  const recruit = async (id) => {
    const { link: open } = await operator.studies.study(id).makeOpenLink();
    const recruited = workerWith((await workerWith(tokenIn(open)).enrol(worker, '1')).token);
    await recruited.chooseOccupation(ACCOUNTANT);
    await recruited.startTask();
    return recruited;
  };
  const finisher = await recruit('crowd');
  await finisher.skip(1, mark('skip'));
  await finisher.startTask();
  await finisher.upload(2, { kind: 'deliverable', name: 'a.txt' }, new Blob([`By MARK-${who}.`]));
  await finisher.upload(2, { kind: 'log', name: 'a.txt' }, new Blob(['A chat.']));
  await finisher.submit(2, { satisfaction: 3, comment: mark('remark') });
  await finisher.stop();
  await finisher.answer('after', { last: mark('closing') });

  const leaver = await recruit('unfinished');
  await leaver.upload(1, { kind: 'deliverable', name: 'a.txt' }, new Blob([mark('draft')]));
  await operator.studies.study('unfinished').exclude((await leaver.journey()).worker, mark('exclusion'));
  await runQueue();
  return worker;
}

/** A vendor's own worker, on two boards, in episodes that are accepted, rejected and pending. */
async function plantAsVendor({ operator, clientWith }, { key, vendor }, who) {
  const mark = (what) => `MARK-${who}-${what}`;
  for (const id of ['main', 'other']) {
    const [theirs, agent] = [clientWith(key).board(id), vendor.toLowerCase()];
    await theirs.putAgent(agent);
    const posted = (at) => ({ id: mark(`id${at}`), metadata: { a: mark('metadata') } });
    const { episodes } = await theirs.post([1, 2, 3].map((at) => episode(agent, mark('worker'), 50, posted(at))));
    for (const { number } of episodes) await attach(theirs, number, mark);
    await operator.board(id).accept(episodes[0].number);
    await operator.board(id).reject(episodes[1].number, 'No log');
  }
  return mark('worker');
}

/** Whose marks a key can read, by any GET route that the API documents, on any board. */
async function seenWith({ operator, call }, key) {
  const documented = Object.entries((await call('GET', '/api/v1/openapi.json')).json.paths).filter(([, on]) => on.get);
  const seen = new Set();
  for (const { id: board } of await operator.boards()) {
    const { episodes } = await operator.board(board).episodes({ status: 'all' });
    const [session] = await operator.live.sessions();
    const paths = [{}, ...episodes].flatMap(({ agent = 'A', number = 1 }) => {
      const values = { board, study: board, number, session: session.id };
      return documented.map(([path]) => path.replace(/\{(\w+)\}/g, (_, name) => values[name] ?? agent));
    });
    for (const { episode: number, files } of (await operator.board(board).listEvidence()).episodes) {
      const folder = `/api/v1/boards/${board}/episodes/${number}/evidence`;
      for (const { name } of files)
        paths.push(...['', '/view'].map((end) => `${folder}/${encodeURIComponent(name)}${end}`));
    }
    const reads = READS.map((read) => `/api/v1/boards/${board}${read}`);
    for (const path of new Set([...reads, ...paths])) {
      // From many addresses, or the limit on costly reads would hide some answers.
      const { status, text } = await call('GET', path, { key, headers: { 'test-address': path } });
      expect(status, path).toSatisfy(reads.includes(path) ? (code) => code === 200 : (code) => code < 429);
      for (const [, who] of text.matchAll(/MARK-(\w+)/g)) seen.add(who);
    }
  }
  return [...seen].sort();
}

const erase = ({ operator }, body) => operator.call('POST /api/v1/erasures', { body });

it.runIf(store === 'sqlite')(
  'what a worker gave by any way in reaches no outsider, and one erasure removes it all',
  async () => {
    const service = await startEverything();
    const { operator, call, db, addVendor, logged } = service;
    const [gone] = [await plant(service, 'gone'), await plant(service, 'kept')];
    const boards = (await operator.boards()).map(({ id }) => id);
    expect(boards.toSorted()).toEqual(['crowd', 'live', 'main', 'other', 'pilot', 'trips', 'unfinished']);
    const [acme, rival] = [await addVendor('Acme', [], boards), await addVendor('Rival', [], boards)];
    for (const [board, agent] of [
      ['live', 'heron'],
      ['pilot', 'orca'],
      ['pilot', 'heron'],
    ])
      await operator.board(board).putAgent(agent, { vendor: 'Acme' });
    const acmes = await plantAsVendor(service, acme, 'acme');
    await plantAsVendor(service, rival, 'rival');
    const scores = () =>
      Promise.all(boards.map(async (id) => (await operator.board(id).episodes()).episodes.map(({ score }) => score)));
    const before = await scores();

    expect(await seenWith(service)).toEqual([]);
    expect(await seenWith(service, acme.key)).toEqual(['acme']);
    expect(await seenWith(service, service.key)).toEqual(['acme', 'gone', 'kept', 'rival']);
    for (const key of [undefined, acme.key]) {
      for (const path of ['live/sessions', 'live/invitations', 'studies/pilot/workers'])
        expect((await call('GET', `/api/v1/${path}`, { key })).status).toBe(key ? 403 : 401);
    }
    expect(onDisk(db, 'gone')).toEqual(EVERYTHING);

    const { pseudonyms, ...counts } = await erase(service, { id: gone });
    expect(pseudonyms.map(({ board }) => board).sort()).toEqual(['live', 'main', 'other']);
    expect(counts).toEqual({ liveSessions: 3, invitations: 1, studies: 4 });
    expect([onDisk(db, 'gone'), onDisk(db, 'kept')]).toEqual([[], EVERYTHING]);

    expect(onDisk(db, 'acme')).toEqual(FROM_VENDOR);
    await erase(service, { id: acmes, vendor: 'Acme' });
    expect([onDisk(db, 'acme'), onDisk(db, 'rival')]).toEqual([[], FROM_VENDOR]);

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
