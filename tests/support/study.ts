import { onTestFinished, vi } from 'vitest';
import { WorkerClient } from '../../src/client/worker-client.ts';
import { JUDGES, startJudges } from './judges.ts';
import { startService } from './service.ts';

export const ACCOUNTANT = '13-2011.00';
export const MINUTE = 60_000;

export const RUBRIC = {
  criteria: [
    { description: 'The total is 4,217.', points: 60 },
    { description: 'It fits on a page.', points: 40 },
  ],
};

export const taskOf = (more = {}) => ({
  title: 'Reconcile the ledger',
  prompt: 'Find the total.',
  graderInformation: 'Secret: the total is 4,217.',
  occupations: [ACCOUNTANT],
  sector: '52',
  rubric: RUBRIC,
  ...more,
});

export const definitionOf = (more = {}) => ({
  id: 'pilot',
  title: 'Pilot',
  quota: 2,
  agents: [
    { id: 'orca', name: 'Orca', setup: 'Start Orca.' },
    { id: 'heron', name: 'Heron', setup: 'Start Heron.' },
  ],
  consent: { version: '1', text: 'We keep your work.' },
  survey: [],
  ...more,
});

/** Two prompts over 30 minutes, and 100 + 20 tokens. */
export const CLAUDE_CODE_LOG = [
  { type: 'user', timestamp: '2026-03-01T10:00:00Z', message: { content: 'Add it up.' } },
  {
    type: 'assistant',
    timestamp: '2026-03-01T10:01:00Z',
    message: { id: 'm1', content: [], usage: { input_tokens: 100, output_tokens: 20 } },
  },
  { type: 'user', timestamp: '2026-03-01T10:30:00Z', message: { content: 'Thank you.' } },
]
  .map((line, at) => JSON.stringify({ sessionId: 's', uuid: `u${at}`, ...line }))
  .join('\n');

export const tokenIn = (link) => link.replace(/.*[#=]/, '');

/** Uploads one deliverable and a log to the worker's next task, and hands it in. */
export async function handIn(worker, work = 'The total is 4,217.', { name = 'answer.txt', log = 'A chat.' } = {}) {
  const { step } = await worker.startTask();
  await worker.upload(step.position, { kind: 'deliverable', name }, new Blob([work]));
  await worker.upload(step.position, { kind: 'log', name: 'log.jsonl' }, new Blob([log]));
  await worker.submit(step.position, { satisfaction: 4 });
  return step;
}

/** A service with a study. With `mark`, it has judges on the loopback server. */
export async function startStudy({ mark, runner, tasks = { t1: {}, t2: {}, t3: {} }, ...definition } = {}) {
  const judges = mark && (await startJudges(mark));
  if (judges) onTestFinished(judges.close);
  for (const [name, value] of Object.entries(judges?.env ?? {})) vi.stubEnv(name, value);
  const settings = judges ? { judge: JUDGES } : {};

  const first = await startNode({ settings, runner });
  for (const [id, task] of Object.entries(tasks)) await first.operator.taskBank.putTask(id, taskOf(task));
  const named = Object.values(tasks).some((task) => task.live) && { tasks: Object.keys(tasks) };
  await first.operator.studies.create(definitionOf({ ...named, ...definition }));
  return { ...first, judges, anotherNode: () => startNode({ db: first.db, settings }) };
}

export async function startNode(options) {
  const service = await startService(options);
  const study = service.operator.studies.study('pilot');
  const workerWith = (key) =>
    new WorkerClient({ url: 'http://localhost', key, fetch: (url, init) => service.app.request(url, init) });

  /** A worker who has consented and named their occupation. */
  async function join(name, occupation = ACCOUNTANT) {
    const [{ id, link }] = await study.invite([name]);
    const worker = workerWith(tokenIn(link));
    await worker.consent('1');
    await worker.chooseOccupation(occupation);
    return Object.assign(worker, { id, token: tokenIn(link) });
  }

  function runQueue(minutesLater = 0) {
    service.clock.time += minutesLater * MINUTE;
    return service.features.scheduler.runDue();
  }

  const board = service.operator.board('pilot');
  const episodes = async () => (await board.episodes({ status: 'all' })).episodes;
  return { ...service, study, board, episodes, workerWith, join, runQueue };
}
