import { type CollabSkillClient, SeatClient } from '../../src/client/index.ts';
import { WorkerClient } from '../../src/client/worker-client.ts';
import type { RecordedRequest } from './fill-boards.ts';

const ACCOUNTANT = '13-2011.00';
const tokenIn = (link: string): string => link.replace(/.*[#=]/, '');

export async function fillTaskBank({ taskBank }: CollabSkillClient, key: string): Promise<RecordedRequest[]> {
  const titles = { reportedTitles: ['Bean Counter'], alternateTitles: [], related: [] };
  await taskBank.importOccupations({
    version: null,
    occupations: [{ code: ACCOUNTANT, title: 'Accountants and Auditors', ...titles }],
  });
  const file = { name: 'figures.csv', ...(await taskBank.uploadFile(new Blob(['amount\n40\n2\n']))) };
  const rubric = { criteria: [{ description: 'The total is 42.', points: 10 }] };
  for (const prompt of ['Add it up.', 'Add up the figures.'])
    await taskBank.putTask('sum', {
      title: 'A synthetic sum',
      prompt,
      occupations: [ACCOUNTANT],
      referenceFiles: [file],
      rubric,
    });
  const paths = ['/occupations?search=bean', '/tasks/sum', '/tasks/sum?version=1', `/tasks/sum/files/${file.hash}`];
  return paths.map((path) => ({ path: `/api/v1${path}`, key }));
}

/** One worker graded, one waiting for review, one at work, one withdrawn and one only invited. */
export async function fillStudy({ studies }: CollabSkillClient, url: string, key: string): Promise<RecordedRequest[]> {
  await studies.create({
    id: 'pilot',
    title: 'A synthetic study',
    agents: [{ id: 'orca-2', setup: 'Start it.' }],
    consent: { version: '1', text: 'An example.' },
    survey: [{ id: 'trust', text: 'Do you trust it?', scale: ['No', 'Yes'] }],
  });
  const study = studies.study('pilot');
  const tokens = (await study.invite(['w1', 'w2', 'w3', 'w4', 'w5'])).map(({ link }) => tokenIn(link));
  const workers = tokens.slice(0, 4).map((token) => new WorkerClient({ url, key: token }));
  for (const [at, worker] of workers.entries()) {
    await worker.consent('1');
    await worker.chooseOccupation(ACCOUNTANT);
    await worker.answer('before', { trust: 1 });
    await worker.startTask();
    for (const kind of ['deliverable', 'log'] as const)
      await worker.upload(1, { kind, name: 'a.txt' }, new Blob([`${kind} ${at}`]));
    if (at < 2) await worker.submit(1, { satisfaction: 4 });
  }
  await workers[3].withdraw();
  const { token } = await new WorkerClient({ url, key: tokenIn((await study.makeOpenLink()).link) }).enrol(
    'recruit-1',
    '1',
  );
  while ((await study.submissions()).some(({ state }) => state === 'queued'))
    await new Promise((resolve) => setTimeout(resolve, 200));
  const [{ id }] = await study.submissions();
  const { uploads } = await study.grade(id, { marks: [{ points: 7, evidence: 'Nearly.' }] });

  const paths = ['', '/submissions', `/submissions/${id}`, `/submissions/${id}/files/${uploads[0].hash}`];
  return [
    ...paths.map((path) => ({ path: `/api/v1/studies/pilot${path}`, key })),
    ...[...tokens, token].map((holder) => ({ path: '/api/v1/worker', key: holder })),
  ];
}

/** One session that is over, and one that a later release must be able to resume. */
export async function fillLive({ live }: CollabSkillClient, key: string): Promise<RecordedRequest[]> {
  await live.invite({ worker: 'w6' });
  const requests: RecordedRequest[] = [{ path: '/api/v1/live/invitations', key }];
  for (const isFinished of [true, false]) {
    const { id, person } = await live.start({ task: 'travel-planning', case: 0, agent: 'heron-3', remote: true });
    const seat = new SeatClient(person as string);
    await seat.act('EDITOR_UPDATE(text=Day 1: a walk.)', 0);
    const path = `/api/v1/live/sessions/${id}`;
    if (isFinished) {
      await seat.act({ type: 'finish' }, 1);
      await seat.rate({ outcome: 2, collaboration: 3 });
    }
    requests.push(
      isFinished
        ? { path, key }
        : {
            path: `${path}/actions`,
            key: tokenIn(person as string),
            method: 'POST',
            body: { action: { type: 'message', text: 'Are you there?' }, seen: 1 },
          },
    );
  }
  return requests;
}
