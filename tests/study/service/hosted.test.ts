import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { CALL_COST } from '../../../scripts/agent-model.ts';
import { ANSWERS, BY_CHECK, BY_RUBRIC, importFolder } from '../../support/flowers.ts';
import { agentFolders, CALL_MODEL, command, finish, OBEDIENT, provider, WITH_MODEL } from '../../support/hosted.ts';
import { JUDGES, startJudges } from '../../support/judges.ts';
import { eventually, run, sit } from '../../support/live.ts';
import { hasSandbox } from '../../support/prerequisites.ts';
import { refusalOf } from '../../support/service.ts';
import { runSql } from '../../support/stores.ts';
import { definitionOf, handIn, startNode } from '../../support/study.ts';
import { filesOf, researchTables } from '../../support/study-pages.ts';

const BUYER = '13-1022.00';
const HOSTED = { id: 'here', name: 'Obedient', hosted: 'obedient' };
const OWN = { id: 'orca', setup: 'Start Orca.' };

async function startHosting({ task = BY_CHECK, mark, agent = OBEDIENT, ...more } = {}) {
  const judges = mark && (await startJudges(mark));
  if (judges) onTestFinished(judges.close);
  for (const [name, value] of Object.entries(judges?.env ?? {})) vi.stubEnv(name, value);
  const service = await startNode({ settings: { hostedAcp: [agent], ...(judges && { judge: JUDGES }) } });
  await importFolder(service.operator, task);
  const definition = definitionOf({ agents: [HOSTED], quota: 1, ...more });
  await service.operator.studies.create(definition);

  /** A new worker who has been given this agent. */
  async function workerWith(name) {
    for (let tries = 0; ; tries++) {
      const worker = await service.join(`${name} ${tries}`, BUYER);
      const { step } = await worker.startTask();
      if (step.agent.name === name) return { worker, step };
    }
  }
  async function inWorkspace() {
    const { worker, step } = await workerWith(HOSTED.name);
    const { path } = await worker.openWorkspace(1);
    return { worker, step, person: sit(`http://localhost${path}`, (url, init) => service.app.request(url, init)) };
  }
  return { ...service, judges, definition, workerWith, inWorkspace };
}

/** A tenth of the points for each rose, which the check never gives. */
const byRoses = ({ prompt }) => (prompt.match(/ROSE/g) ?? []).length / 10;

describe.skipIf(!hasSandbox())('a hosted agent in a study', () => {
  it('is paired at random with one that is not hosted, and the same judges grade both by the rubric', async () => {
    const service = await startHosting({ agents: [HOSTED, OWN], mark: byRoses });
    const { inWorkspace, workerWith, runQueue, episodes, operator, judges } = service;
    const { worker, step, person } = await inWorkspace();
    expect((await refusalOf(worker.upload(1, { kind: 'log', name: 'a' }, new Blob(['a'])))).status).toBe(409);
    await command(person, 'echo ROSE > order.txt; touch empty.txt');
    await command(person, 'echo ROSE ROSE > order.txt');
    await finish(person);
    await runQueue();
    const own = await workerWith('orca');
    await handIn(own.worker, 'ROSE ROSE ROSE', { name: 'order.txt' });
    await runQueue();

    expect([step.inWorkspace, own.step.inWorkspace, step.isChecked]).toEqual([true, false, false]);
    expect(own.step.brief).toContain('BRIEF-MARK');
    expect(JSON.stringify([step, own.step])).not.toMatch(ANSWERS);
    expect((await episodes()).toSorted((a, b) => a.number - b.number)).toMatchObject([
      { agent: 'here', task: 'flowers', score: 20, effort: { rounds: 3, utility: [0, 10, 20] } },
      { agent: 'orca', task: 'flowers', score: 30 },
    ]);
    expect(judges.asked).toHaveLength(6);
    expect(JSON.stringify(judges.asked)).not.toMatch(/obedient/i);
    expect(await operator.boards()).toMatchObject([{ id: 'main' }, { id: 'pilot', assignment: 'random' }]);
    expect(await operator.live.sessions()).toMatchObject([{ state: 'scored', score: 20 }]);
    const { files, breakdown } = (await service.board.listEvidence()).episodes.find(({ agent }) => agent === 'here');
    expect(files.map(({ name }) => name)).toEqual([
      'transcript.jsonl',
      'delivered/empty.txt',
      'delivered/order.txt',
      'marks.json',
    ]);
    expect(breakdown.categories).toEqual([{ name: 'Other', points: 2, outOf: 10 }]);
  });

  it("waits for the operator with its files, and records the agent's version, model and tokens", async () => {
    await provider();
    const agents = [{ ...HOSTED, hosted: 'obedient:anthropic/m' }];
    const { inWorkspace, runQueue, episodes, study, operator } = await startHosting({ agent: WITH_MODEL, agents });
    const { worker, person } = await inWorkspace();
    await command(person, `${CALL_MODEL}; mkdir out; echo roses > out/order.txt`);
    await person.act(run('WRITE_FILE', { path: 'note.txt', text: 'Mine.' }));
    expect((await finish(person, { outcome: 5, collaboration: 2, comment: 'Brisk' })).score).toBe(null);
    await runQueue();
    const [{ id, state }] = await study.submissions();
    expect([state, (await worker.answer('after', {})).step.outcome]).toEqual(['review', 'completed']);
    // The session is no longer needed, and its own check must not stand in for the rubric.
    const [session] = await operator.live.sessions();
    expect((await operator.live.score(session.id)).score).toBe(null);
    await operator.live.erase(session.id);
    expect(await filesOf(study)).toEqual([
      'deliverable note.txt: Mine.',
      'deliverable out/order.txt: roses\n',
      expect.stringMatching(/^log event_log.jsonl: .*mkdir out/s),
    ]);

    await study.grade(id, { marks: [{ points: 7 }] });
    const tokens = CALL_COST.input + CALL_COST.output;
    expect(await episodes()).toMatchObject([
      { score: 70, effort: { rounds: 2, tokens }, posted: { metadata: { agentVersion: '4.5.6', model: 'm' } } },
    ]);
    expect((await researchTables(study)).assignments).toMatchObject([
      { hosted: '1', agentVersion: '4.5.6', model: 'm', tokens: String(tokens), satisfaction: '2', remark: 'Brisk' },
    ]);
  });

  it("is scored by the task's check, as uploaded work is, if the study chooses that", async () => {
    const task = {
      ...BY_CHECK,
      'reference/stock.txt': 'stock\n',
      'reference/lists/order.txt': 'weeds',
      'check/run': `#!/bin/sh\necho "{\\"score\\": $((25 * $(cat stock.txt lists/order.txt | grep -c .)))}"`,
    };
    const service = await startHosting({ task, agents: [HOSTED, OWN], scoring: 'check', mark: byRoses });
    const { inWorkspace, workerWith, runQueue, episodes, study, judges, definition } = service;
    const { person } = await inWorkspace();
    await command(person, 'printf "roses\\nasters\\n" > lists/order.txt');
    await finish(person);
    await runQueue();
    const own = await workerWith('orca');
    await handIn(own.worker, 'roses\nasters\n', { name: 'order.txt' });
    await runQueue();

    expect((await episodes()).map(({ score }) => score)).toEqual([75, 75]);
    const checked = { breakdown: { checks: [{ name: "The task's check", score: 75 }] } };
    expect((await service.board.listEvidence()).episodes).toMatchObject([checked, checked]);
    expect((await episodes()).find(({ agent }) => agent === 'here').effort.utility).toEqual([0, 75]);
    const submissions = await study.submissions();
    expect([own.step.isChecked, submissions.map(({ gradedBy }) => gradedBy), judges.asked]).toEqual([
      true,
      ['check', 'check'],
      [],
    ]);
    const regrade = study.grade(submissions[0].id, { marks: [{ points: 10 }], reason: 'Kinder' });
    expect((await refusalOf(regrade)).detail).toMatch(/by its check/);
    expect((await refusalOf(study.update({ ...definition, scoring: 'rubric' }))).detail).toMatch(
      /^scoring: cannot change/,
    );
  });

  it('gives uploaded work no score if the check breaks', async () => {
    const task = { ...BY_CHECK, 'check/run': '#!/bin/sh\nexit 3' };
    const { workerWith, runQueue, episodes, study } = await startHosting({ task, agents: [OWN], scoring: 'check' });
    await handIn((await workerWith('orca')).worker);
    await runQueue();
    expect(await study.submissions()).toMatchObject([
      { state: 'review', problem: expect.stringMatching(/check failed.*3/) },
    ]);
    expect(await episodes()).toEqual([]);
  });

  it('earns no completion code if the folder is left as it was', async () => {
    const { inWorkspace, runQueue, episodes } = await startHosting();
    const { worker, person } = await inWorkspace();
    await finish(person);
    await runQueue();
    expect([(await worker.answer('after', {})).step.outcome, (await episodes())[0].score]).toEqual(['no-work', 0]);
  });

  it("is left to the operator if it never started, and the worker's work is kept", async () => {
    const { inWorkspace, runQueue, episodes, study, judges } = await startHosting({
      agents: [{ ...HOSTED, hosted: 'broken' }],
      agent: { name: 'broken', command: 'false' },
      mark: byRoses,
    });
    const { worker, person } = await inWorkspace();
    await eventually(() => person.status()?.problem).toMatch(/did not start/);
    await person.act(run('WRITE_FILE', { path: 'order.txt', text: 'ROSE' }));
    await finish(person);
    await runQueue();
    expect(await study.submissions()).toMatchObject([
      { state: 'review', problem: expect.stringMatching(/against nobody/) },
    ]);
    expect([await episodes(), judges.asked, (await filesOf(study))[0]]).toEqual([
      [],
      [],
      'deliverable order.txt: ROSE',
    ]);
    expect((await worker.answer('after', {})).step.outcome).toBe('completed');
  });

  it.each([
    ['withdraws during play', false, ({ worker }) => worker.withdraw()],
    ['skips the task', false, ({ worker }) => worker.skip(1, 'Too hard')],
    ['withdraws after handing in', true, ({ worker }) => worker.withdraw()],
    [
      'is erased by name',
      true,
      ({ operator }) => operator.call('POST /api/v1/erasures', { body: { id: 'Obedient 0' } }),
    ],
  ])('leaves no file, version or sandbox of a worker who %s', async (_, handsIn, leave) => {
    const { inWorkspace, runQueue, operator, db } = await startHosting();
    const files = () => runSql(db, 'select hash from files order by hash');
    const before = await files();
    const { worker, person } = await inWorkspace();
    await command(person, 'echo DRAFT > order.txt');
    await command(person, 'echo FINAL > order.txt');
    const [{ id }] = await operator.live.sessions();
    expect(agentFolders(id)).toHaveLength(1);
    if (handsIn) await finish(person);
    await runQueue();
    expect((await files()).length).toBe(before.length + (handsIn ? 3 : 2));
    await leave({ worker, operator });
    expect([await files(), agentFolders(id), await operator.live.sessions()]).toEqual([before, [], []]);
  });

  it('is refused unless the server has it, and cannot move once it has been assigned', async () => {
    const { study, definition, inWorkspace } = await startHosting({ task: BY_RUBRIC });
    const faultOf = async (changes) => (await refusalOf(study.update({ ...definition, ...changes }))).detail;
    expect(await faultOf({ agents: [HOSTED, { id: 'x', hosted: 'codex' }] })).toBe(
      'agents.1.hosted: must be one of obedient',
    );
    expect(await faultOf({ agents: [{ ...HOSTED, live: 'baseline' }] })).toMatch(/cannot go with live/);
    expect(await faultOf({ scoring: 'check' })).toMatch(/none of the study's tasks has a check/);
    await inWorkspace();
    expect(await faultOf({ agents: [{ ...OWN, id: HOSTED.id }] })).toMatch(/must stay, and run where it did/);
  });
});
