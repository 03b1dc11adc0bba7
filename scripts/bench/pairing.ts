import { setTimeout } from 'node:timers/promises';
import { openDatabase } from '../../db/open.ts';
import { sqlStudyStore } from '../../db/study-store.ts';
import { CollabSkillClient } from '../../src/client/index.ts';
import { WorkerClient } from '../../src/client/worker-client.ts';
import { openLocalClient } from '../../src/platform/local-client.ts';
import { randomIndex, seededRandom } from '../../src/rating/random.ts';
import { STUDY_LIMITS } from '../../src/study/studies/limits.ts';
import { withDatabase } from './databases.ts';
import { type Benchmark, median } from './harness.ts';
import { serving, withServer } from './processes.ts';

const { agents: AGENTS, tasks: TASKS, quota: QUOTA } = STUDY_LIMITS;
const NEWCOMERS = 8;
const VETERANS = STUDY_LIMITS.participants - NEWCOMERS;
const [OCCUPATION, STUDY] = ['13-2011.00', 'large'];
const MOST_WAIT_MS = 200;

/** A study at all its limits, with nearly every task given out. Resolves to the tokens of those who have yet to start. */
async function fillStudy(db: string): Promise<string[]> {
  const { client, close } = await openLocalClient(db);
  for (let task = 0; task < TASKS; task++)
    await client.taskBank.putTask(`task-${task}`, { title: 'Synthetic', prompt: 'Add up.', occupations: [OCCUPATION] });
  const agents = Array.from({ length: AGENTS }, (_, at) => ({ id: `synthetic-agent-${at}`, setup: 'Start it.' }));
  const consent = { version: '1', text: 'Synthetic.' };
  await client.studies.create({
    id: STUDY,
    title: 'Synthetic',
    agents,
    quota: QUOTA,
    pairing: 'informative',
    consent,
    survey: [],
  });
  const invited = await client.studies.study(STUDY).invite(Array.from({ length: NEWCOMERS }, (_, at) => `new-${at}`));
  await close();

  const [database, random, now] = [await openDatabase(db), seededRandom(1), new Date().toISOString()];
  await sqlStudyStore(database).write(STUDY, async ({ participants, assignments }) => {
    for (let worker = 0; worker < VETERANS; worker++) {
      const participant = `p${worker}`;
      const blank = { study: STUDY, tokenHash: null, consents: [], answers: {}, dueAt: null };
      await participants.save({ ...blank, id: participant, state: 'finished', assigned: QUOTA });
      for (let position = 1; position <= QUOTA; position++) {
        await assignments.save({
          ...{ id: `${participant}-${position}`, study: STUDY, participant, position, state: 'submitted' },
          ...{ agent: agents[randomIndex(random, AGENTS)].id, task: `task-${randomIndex(random, TASKS)}` },
          ...{ taskVersion: 1, match: 'exact', isLive: false, uploads: [], assignedAt: now, activeAt: now },
        });
      }
    }
  });
  await database.close();
  return invited.map(({ link }) => link.replace(/.*#/, ''));
}

async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The longest that `read` takes, sent over and over for as long as `work` runs. */
async function slowestDuring(read: () => Promise<unknown>, work: () => Promise<unknown>): Promise<number> {
  let [isOver, slowest] = [false, 0];
  const reading = async (): Promise<void> => {
    for (; !isOver; await setTimeout(2)) slowest = Math.max(slowest, await millisecondsOf(read));
  };
  await Promise.all([
    reading(),
    work().finally(() => {
      isOver = true;
    }),
  ]);
  return slowest;
}

export const pairing: Benchmark = () =>
  withDatabase('sqlite', async (db) => {
    const tokens = await fillStudy(db);
    return withServer(serving(db), async ({ url }) => {
      const workers = tokens.map((key) => new WorkerClient({ url, key }));
      for (const worker of workers) {
        await worker.consent('1');
        await worker.chooseOccupation(OCCUPATION);
      }
      const visitor = new CollabSkillClient({ url }).board();
      const read = (): Promise<unknown> => visitor.leaderboard();
      await read();

      const idle = await slowestDuring(read, () => setTimeout(3_000));
      const waits: number[] = [];
      const busy = await slowestDuring(read, async () => {
        for (const worker of workers) waits.push(await millisecondsOf(() => worker.startTask()));
      });
      return [
        {
          name: `slowest read of another board, during ${NEWCOMERS} informative pairings after ${VETERANS * QUOTA} assignments`,
          ours: `${busy.toFixed(0)} ms`,
          peer: `idle ${idle.toFixed(0)} ms`,
          result: `a pairing takes ${median(waits).toFixed(0)} ms`,
          target: `≤ ${MOST_WAIT_MS} ms`,
          met: busy <= MOST_WAIT_MS,
        },
      ];
    });
  });
