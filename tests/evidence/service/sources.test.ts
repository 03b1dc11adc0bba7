import { expect, it } from 'vitest';
import { SERVICE_ACCESS } from '../../../src/board/leaderboard/view.ts';
import { sessionEvidence } from '../../../src/evidence/session-evidence.ts';
import { planAndFinish, startLive } from '../../live/service/start-live.ts';
import { edit, FINISH, REMOTE_TRIP, run, say, sit, TRIP } from '../../support/live.ts';
import { episode, refusalOf } from '../../support/service.ts';
import { runSql } from '../../support/stores.ts';
import { CLAUDE_CODE_LOG, handIn, startStudy } from '../../support/study.ts';

const RUBRIC = {
  criteria: [
    { category: 'Accuracy', description: 'The total is 4,217.', points: 40 },
    { category: 'Accuracy', description: 'The dates are all in March.', points: 20 },
    { description: 'It fits on a page.', points: 40 },
  ],
};
const ONE_AGENT = { agents: [{ id: 'orca', setup: 'Start it.' }] };

const textOf = async (board, number, name) => (await board.downloadEvidence(number, name)).text();
const namesOf = async (board, number) => (await board.evidence(number)).files.map(({ name }) => name);

async function vendorOf({ operator, addVendor }, board, agent) {
  const vendor = await addVendor('Acme', [], [board]);
  await operator.board(board).putAgent(agent, { vendor: 'Acme' });
  return vendor.board;
}

it('a study attaches a submission, which is shown only while its worker agrees, and goes when they withdraw', async () => {
  const mark = ({ model }) => (model.includes('gpt') ? 0.5 : 0.6);
  const service = await startStudy({ mark, tasks: { t: { rubric: RUBRIC } }, ...ONE_AGENT });
  const { board, study, db } = service;
  const ada = await service.join('Ada');
  const log = CLAUDE_CODE_LOG.replace('Add it up.', 'Read /Users/ada/a.csv. The dates are all in March.');
  await handIn(ada, 'See C:\\Users\\Ada Byron\\sum.xlsx', { log });
  await service.runQueue();
  const [{ number }] = await service.episodes();
  const vendor = await vendorOf(service, 'pilot', 'orca');

  expect(await namesOf(board, number)).toEqual(['delivered/answer.txt', 'logs/log.jsonl', 'marks.json']);
  expect(await textOf(board, number, 'marks.json')).toContain('The total is 4,217.');
  const categories = (accuracy, other) => [
    { name: 'Accuracy', points: accuracy, outOf: 60 },
    { name: 'Other', points: other, outOf: 40 },
  ];
  expect(await vendor.evidence(number)).toMatchObject({ withheld: 2, breakdown: { categories: categories(33, 22) } });

  // The operator's word does not overrule a worker whom the service can ask.
  expect((await ada.journey()).showsFiles).toBe(false);
  const release = () => board.showEvidence(number, { shownTo: 'vendor', workerAgreed: true });
  expect((await refusalOf(release())).detail).toMatch(/has not agreed/);
  await ada.chooseShowing(true);
  expect(await namesOf(vendor, number)).toEqual([]);
  await release();
  expect(await textOf(vendor, number, 'delivered/answer.txt')).toBe('See ~\\sum.xlsx');
  const { transcript } = await vendor.viewEvidence(number, 'logs/log.jsonl');
  expect([transcript.format, transcript.steps[0].text]).toEqual(['claude-code', 'Read ~/a.csv. [withheld]']);

  const marks = [{ points: 40 }, { points: 0 }, { points: 10 }];
  await study.grade((await study.submissions())[0].id, { marks, reason: 'A slip' });
  expect(await vendor.evidence(number)).toMatchObject({
    withheld: 0,
    breakdown: { categories: categories(40, 10), isOutdated: false },
  });

  await ada.chooseShowing(false);
  expect((await refusalOf(textOf(vendor, number, 'delivered/answer.txt'))).status).toBe(404);
  await ada.withdraw();
  expect(await board.evidence(number)).toMatchObject({ files: [] });
  expect(await runSql(db, 'select id from files')).toEqual([]);
});

it("a study's live task attaches its session, under the choice made in the study", async () => {
  const tasks = { trip: { rubric: undefined, live: { environment: 'travel-planning', case: 0 } } };
  const service = await startStudy({ tasks, agents: [{ id: 'p', live: 'baseline' }] });
  const ada = await service.join('Ada');
  await ada.startTask();
  const person = sit(`http://localhost${(await ada.openWorkspace(1)).path}`, (...request) =>
    service.app.request(...request),
  );
  await planAndFinish(person);
  await person.client.rate({ outcome: 3, collaboration: 3 });
  await service.runQueue();
  const [{ number }] = await service.episodes();
  expect((await refusalOf(person.client.chooseShowing(true))).status).toBe(409);
  await ada.chooseShowing(true);
  expect((await service.board.evidence(number)).consent).toBe('given');
  expect(await namesOf(service.board, number)).toEqual(['transcript.jsonl', 'result.md', 'marks.json']);

  await service.operator.live.erase((await service.operator.live.sessions())[0].id);
  expect(await namesOf(service.board, number)).toEqual([]);
});

it('a live session attaches its log, whose copy lacks what the person did in private', async () => {
  const service = await startLive();
  const { id, person, agent } = await service.begin({ ...REMOTE_TRIP, worker: 'ada' });
  await person.act(run('ATTRACTION_SEARCH', { city: 'PRIVATE dogs' }));
  await person.act(say('SAID aloud'));
  await agent.act(edit('A plan'));
  await person.act(FINISH);
  await person.following;
  const { number } = (await person.client.rate({ outcome: 3, collaboration: 3, comment: 'PRIVATE remark' })).episode;
  const board = service.operator.board('live');
  const vendor = await vendorOf(service, 'live', 'heron');
  expect(await textOf(board, number, 'transcript.jsonl')).toContain('PRIVATE dogs');
  expect((await vendor.evidence(number)).breakdown.checks.at(-1).name).toBe("The user's wishes");

  expect((await refusalOf(agent.client.chooseShowing(true))).status).toBe(403);
  expect((await refusalOf(board.showEvidence(number, { shownTo: 'public' }))).status).toBe(409);
  expect((await person.client.chooseShowing(true)).showsFiles).toBe(true);
  await board.showEvidence(number, { shownTo: 'public' });
  const visitor = service.clientWith().board('live');
  expect(await textOf(visitor, number, 'result.md')).toBe('A plan');
  expect(await textOf(visitor, number, 'transcript.jsonl')).not.toContain('PRIVATE');
  const { transcript } = await visitor.viewEvidence(number, 'transcript.jsonl');
  expect(transcript.steps.map(({ text }) => text)).toContain('SAID aloud');

  await service.live.erase(id);
  expect(await namesOf(board, number)).toEqual([]);
  expect(await runSql(service.db, 'select id from files')).toEqual([]);
});

it.each([
  ['simulated', true, ['transcript.jsonl', 'result.md']],
  ['simulated', false, []],
  ['real', true, []],
])(
  'on a %s board, work with showsVendor %s gives its vendor %j, and the public nothing',
  async (kind, showsVendor, names) => {
    const service = await startLive();
    const { operator, installation } = service;
    const { id, person } = await service.begin(TRIP);
    await person.act(run('ATTRACTION_SEARCH', { city: 'PRIVATE dogs' }));
    await planAndFinish(person);
    const { events } = await service.live.session(id);
    await operator.createBoard({ id: 'b', kind });
    const [{ number }] = (await operator.board('b').post(episode('V', 'user', 50))).episodes;
    const vendor = await vendorOf(service, 'b', 'V');

    const work = { ...sessionEvidence(events, { status: 'scored', performance: 0.5 }), showsVendor };
    await installation.evidence.attachWork(await installation.boards.view('b', SERVICE_ACCESS), number, work);
    expect([await namesOf(vendor, number), await namesOf(service.clientWith().board('b'), number)]).toEqual([
      names,
      [],
    ]);
    for (const name of names) expect(await textOf(vendor, number, name)).not.toContain('PRIVATE');
  },
);
