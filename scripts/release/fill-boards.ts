import type { CollabSkillClient } from '../../src/client/index.ts';

/** A request whose answer a later release must still give. */
export interface RecordedRequest {
  path: string;
  key?: string;
  method?: string;
  body?: unknown;
}

const LOGO = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><circle cx="4" cy="4" r="4"/></svg>';

/** A little of everything that a ledger and its private tables hold. `as` gives a client with the operator's key or another. */
export async function fillBoards(as: (key?: string) => CollabSkillClient, key: string): Promise<RecordedRequest[]> {
  const board = as(key).board();
  const episodes = Array.from({ length: 12 }, (_, at) => ({
    id: `e${at}`,
    agent: ['orca-2', 'heron-3', 'marmot'][at % 3],
    worker: `w${at % 4}`,
    task: `t${at % 5}`,
    score: 40 + 4.5 * at,
    occupation: '13-2011.00',
    sector: '52',
    completedAt: `2026-03-${10 + at}T10:00:00Z`,
    effort: { rounds: at, minutes: 30 + at, tokens: 1000 * at, costUsd: at / 4 },
    metadata: { synthetic: true, note: 'é😀' },
  }));
  await board.update({ description: 'Synthetic episodes.' });
  await board.post([...episodes, { id: 'alone', agent: 'orca-2', solo: true, score: 35 }]);
  await board.void(2, 'The wrong file');
  await board.regrade(3, 77, 'A criterion was missed');
  await board.putAgent('orca-2', { name: 'Orca 2', model: 'orca-2-deep', version: '2' });
  await board.retireAgent('marmot', 'No longer offered');
  await board.update({ parameters: { sigma0: 5 }, reason: 'A wider prior' });
  await board.eraseWorker((await board.findWorker('w3')).pseudonym);

  const vendor = await as(key).createKey({ role: 'vendor', vendor: 'Alpine Works' });
  await as(vendor.key).board().putAgent('pika', {});
  const pending = await as(vendor.key)
    .board()
    .post([1, 2, 3].map((at) => ({ id: `e${at}`, agent: 'pika', worker: 'w0', score: 20 * at })));
  await board.accept(pending.episodes[0].number as number);
  await board.reject(pending.episodes[1].number as number, 'No log');
  await as(vendor.key)
    .board()
    .dispute(pending.episodes[0].number as number, 'A sheet was not graded');
  await as().board().apply({ vendor: 'Birch', agent: 'Twig', contact: 'team@birch.example' });
  await board.attachEvidence(4, 'memo.md', new Blob(['A synthetic memo.']));
  await board.showEvidence(4, { shownTo: 'public', workerAgreed: true });
  const revoked = await as(key).createKey({ role: 'operator', label: 'revoked' });
  await as(key).revokeKey(revoked.id);
  await board.update({ model: 'calibrated', reason: 'The default' });
  await board.createRelease({ name: 'v1.0', notes: 'A *synthetic* release.' });
  await as(key).updateSite({ name: 'Example Lab', accent: '#0a7d5a', logo: btoa(LOGO), method: 'Invented.' });
  await as(key).createBoard({ id: 'closed', visibility: 'private', kind: 'simulated' });

  const main = '/api/v1/boards/main';
  return [
    ...['/ledger.jsonl', '/leaderboard', '/leaderboard?of=workers', '/leaderboard?asOf=9'].map((path) => ({
      path: main + path,
    })),
    { path: `${main}/episodes?status=all`, key },
    { path: `${main}/leaderboard?include=pending`, key: vendor.key },
    { path: `${main}/episodes`, key, method: 'POST', body: episodes.slice(0, 4) },
    { path: `${main}/disputes`, key },
    { path: `${main}/episodes/4/evidence` },
    { path: `${main}/episodes/4/evidence/memo.md` },
    { path: `${main}/releases` },
    { path: `${main}/leaderboard?release=v1.0` },
    { path: '/api/v1/site' },
    { path: '/api/v1/applications', key },
    { path: '/api/v1/boards/closed/leaderboard', key },
    { path: '/api/v1/keys', key: revoked.key },
  ];
}
