import { strFromU8, unzipSync } from 'fflate';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { refusalOf } from '../../support/service.ts';
import { definitionOf, handIn, MINUTE, startStudy, taskOf } from '../../support/study.ts';

const SURVEY = [
  { id: 'trust', text: 'Trust?', scale: ['1', '2', '3', '4', '5'] },
  { id: 'comments', text: 'Comments?', when: 'after', optional: true },
];
const rowsOf = (text) => Papa.parse(text, { header: true, skipEmptyLines: true }).data;

describe('creating and changing a study', () => {
  it('keeps the board private until it is published', async () => {
    const { study, clientWith } = await startStudy();
    const visitor = clientWith().board('pilot');
    expect((await refusalOf(visitor.leaderboard())).status).toBe(404);
    await study.setStatus({ published: true });
    expect((await visitor.leaderboard()).unranked.map(({ name }) => name)).toEqual(['Heron', 'Orca']);
  });

  it('names what is wrong, and makes nothing', async () => {
    const { operator } = await startStudy();
    await operator.taskBank.putTask('holey', taskOf({ missingFiles: ['data.xlsx'] }));
    const faultIn = async (more) =>
      (await refusalOf(operator.studies.create(definitionOf({ id: 'new', ...more })))).detail;
    expect(await faultIn({ id: 'pilot' })).toMatch(/already a study/);
    expect(await faultIn({ id: 'main' })).toMatch(/needs its own/);
    expect(await faultIn({ tasks: ['nope'] })).toMatch(/"nope" is not in the task bank/);
    expect(await faultIn({ tasks: ['holey'] })).toMatch(/data\.xlsx/);
    expect(await faultIn({ agents: [{ id: 'orca' }] })).toMatch(/agents\.0\.setup/);
    expect(await faultIn({ completion: { url: 'javascript:alert(1)' } })).toMatch(/completion\.url/);
    expect((await operator.boards()).map(({ id }) => id)).toEqual(['main', 'pilot']);
  });

  it('refuses to drop an agent that was assigned or options that were chosen, and stops assigning a retired agent', async () => {
    const agents = [{ id: 'orca', setup: 'Go.' }];
    const { join, study, board } = await startStudy({ agents, survey: SURVEY });
    const worker = await join('Ada');
    await worker.answer('before', { trust: 2 });
    await handIn(worker);
    const heron = { id: 'heron', setup: 'Go.' };
    const change = (more) => study.update(definitionOf({ agents, survey: SURVEY, ...more }));
    expect((await refusalOf(change({ agents: [heron] }))).errors[0].field).toBe('agents');
    expect((await refusalOf(change({ survey: [{ ...SURVEY[0], scale: ['No', 'Yes'] }] }))).errors[0].field).toBe(
      'survey',
    );
    await change({ agents: [...agents, heron] });
    await board.retireAgent('orca', 'Out of date');
    expect((await worker.startTask()).step.agent.name).toBe('heron');
  });
});

describe('reports', () => {
  /** One agent and one task, so that skill is in the order of the scores. */
  async function finishedStudy() {
    const service = await startStudy({
      quota: 1,
      tasks: { t1: {} },
      agents: [{ id: 'orca', setup: 'Go.' }],
      survey: SURVEY,
      completion: { code: 'C0DE' },
    });
    const people = [
      ['Ada Quist', 10, 3, 2],
      ['Bo Quist', 20, 2, 3],
      ['Cy Quist', 30, 1, 1],
      ['Di Quist', 40, 2, 5],
      ['=Quist()', 50, 2, 4],
    ];
    for (const [name, points, before, after] of people) {
      const worker = await service.join(name);
      await worker.answer('before', { trust: before });
      await handIn(worker, `By ${name}`, { name: `${name}.txt` });
      await worker.answer('after', { trust: after, comments: `Signed, ${name}` });
      await service.study.grade(`${worker.id}-1`, { marks: [{ points, evidence: `${name} wrote it` }, { points: 0 }] });
    }
    return service;
  }

  it('gives survey changes and their correlation with skill, as worked on paper', async () => {
    const [{ before, after, change }] = (await (await finishedStudy()).study.surveys()).scales;
    // The changes are −1, 1, 0, 3, 2: variance 2.5, and ranks 1 3 2 5 4, so ρ = 1 − 6·4/120.
    expect([before.mean, after.mean, change.mean, change.n]).toEqual([2, 3, 1, 5]);
    expect(change.standardError).toBeCloseTo(Math.sqrt(0.5), 12);
    expect(change.withSkill.rho).toBeCloseTo(0.8, 12);
    expect(change.withSkill.interval[0]).toBeCloseTo(-0.317, 3);
    // With ties the ranks are 5 3 1 3 3.
    expect(before.withSkill.rho).toBeCloseTo(-4 / Math.sqrt(80), 12);
  });

  it('exports research data without identities, payments without results, and changes nothing', async () => {
    const { study, board, clock } = await finishedStudy();
    const bytesOf = async (query) => new Uint8Array(await (await study.researchData(query)).arrayBuffer());
    const filesOf = (bytes) =>
      Object.fromEntries(Object.entries(unzipSync(bytes)).map(([name, file]) => [name, strFromU8(file)]));
    const [{ sequence }, zip, workers] = [await board.leaderboard(), await bytesOf(), await study.workers()];
    const files = filesOf(zip);
    expect(JSON.stringify(files)).not.toMatch(new RegExp(['Quist', 'C0DE', ...workers.map(({ id }) => id)].join('|')));
    expect(
      rowsOf(files['assignments.csv'])
        .map(({ score }) => Number(score))
        .sort(),
    ).toEqual([10, 20, 30, 40, 50]);
    expect(rowsOf(files['answers.csv'])).toHaveLength(10);
    const { agents } = JSON.parse(filesOf(await bytesOf({ withText: true }))['study.json']);
    expect(agents[0]).toSatisfy((agent) => 'id' in agent && !('setup' in agent));
    expect(filesOf(await bytesOf({ withText: true }))['answers.csv']).toContain('Signed, Ada');

    const payments = await (await study.payments()).text();
    expect(rowsOf(payments)).toContainEqual(
      expect.objectContaining({ participant: "'=Quist()", state: 'finished', submitted: '1' }),
    );
    expect(payments).not.toMatch(/w-[0-9a-f]{10}|score/);

    clock.time += MINUTE;
    expect(await bytesOf()).toEqual(zip);
    expect((await board.leaderboard()).sequence).toBe(sequence);
  });

  it('counts a task as abandoned when its worker finishes early or stays away, until they come back', async () => {
    const { join, study, clock } = await startStudy({ agents: [{ id: 'orca', setup: 'Go.' }] });
    const [away, quitter] = [await join('Ada'), await join('Bo')];
    await away.startTask();
    await handIn(quitter);
    await quitter.startTask();
    await quitter.stop();
    const tally = async () => (await study.progress()).agents[0];
    expect(await tally()).toMatchObject({ assigned: 3, open: 1, submitted: 1, abandoned: 1, meanSatisfaction: 4 });
    clock.time += 49 * 60 * MINUTE;
    expect(await tally()).toMatchObject({ open: 0, abandoned: 2 });
    await handIn(away);
    expect(await tally()).toMatchObject({ submitted: 2, abandoned: 1 });
    expect((await study.progress()).groups).toMatchObject([{ code: '13', workers: 2, tasks: 3 }]);
  });
});

it("a study's board is no longer random once other episodes are rated on it", async () => {
  const { board, operator } = await startStudy();
  const assignment = async () => (await operator.boards()).find(({ id }) => id === 'pilot').assignment;
  await board.post({ id: 'alone', agent: 'orca', solo: true, score: 50 });
  expect(await assignment()).toBe('random');
  await board.post({ id: 'outside', agent: 'orca', worker: 'w', score: 50 });
  expect(await assignment()).toBe('chosen');
});
