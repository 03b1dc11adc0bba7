import { expect, test } from 'vitest';
import { episode, refusalOf, startService } from '../support/service.ts';

test('call fills in the path and the query, and sends the body', async () => {
  const { operator } = await startService();
  const params = { board: 'main' };
  const id = 'a/b? {board} $& #é';
  const body = [episode(id, 'w1', 70), episode('other', 'w1', 60)];
  await operator.call('POST /api/v1/boards/{board}/episodes', { params, body });

  const agent = await operator.call('GET /api/v1/boards/{board}/agents/{id}', { params: { ...params, id } });
  expect(agent.id).toBe(id);
  const query = { agent: id, worker: undefined };
  const { episodes } = await operator.call('GET /api/v1/boards/{board}/episodes', { params, query });
  expect(episodes.map(({ score }) => score)).toEqual([70]);
  expect(await operator.call('GET /healthz')).toEqual({ status: 'ok' });
});

test('send returns the response unread, and throws on an error as call does', async () => {
  const { operator } = await startService();
  const feed = (board) => operator.send('GET /api/v1/boards/{board}/feed.atom', { params: { board } });

  expect(await (await feed('main')).text()).toContain('<feed');
  expect(await refusalOf(feed('missing'))).toMatchObject({ status: 404 });
});
