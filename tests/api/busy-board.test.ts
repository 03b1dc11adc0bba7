import { describe, expect, it } from 'vitest';
import { JOBS, runInline } from '../../src/board/leaderboard/jobs/index.ts';
import { LIMITS } from '../../src/board/limits.ts';
import { gate } from '../support/gate.ts';
import { episode, MAIN, startService } from '../support/service.ts';
import { store } from '../support/stores.ts';

const from = (year, board = 'main') => `/api/v1/boards/${board}/leaderboard?from=${year}-01-01`;
const years = (count, first = 1900) => Array.from({ length: count }, (_, index) => first + index);
const yearOf = ({ inputs }) => new Date(inputs[2].from * 86_400_000).getUTCFullYear();
const many = (count) =>
  Array.from({ length: count }, (_, index) => episode('ABC'[index % 3], `w${index % 50}`, (index * 31) % 101));

/** A service whose slow jobs each run when the test lets them, as if they took long. */
async function slowService() {
  const jobs = [];
  const everything = gate();
  async function runner(name, inputs, signal) {
    if (JOBS[name].lane === 'slow') {
      const { opened, open } = gate();
      jobs.push({ name, inputs, signal, finish: open });
      signal.addEventListener('abort', open);
      await Promise.race([opened, everything.opened]);
      signal.throwIfAborted();
    }
    return runInline(name, inputs);
  }
  const service = await startService({ runner });
  await service.board.post(many(6));

  function get(path, address, headers) {
    const controller = new AbortController();
    const init = { headers: { 'test-address': address, ...headers }, signal: controller.signal };
    return { response: service.app.request(path, init), abandon: () => controller.abort() };
  }
  /** Resolves once the requests made so far have joined their queues. */
  const arrived = () => service.visitor.leaderboard();
  const statuses = async (requests) =>
    (await Promise.all(requests.map(({ response }) => response))).map(({ status }) => status);
  return { ...service, jobs, get, arrived, statuses, finishAll: everything.open };
}

// An object has one thread.
describe.skipIf(store === 'cloudflare')('slow analyses', () => {
  it('hold up no post or default read, and run once for all who ask alike', async () => {
    const { board, visitor, jobs, get, statuses, finishAll } = await slowService();
    const requests = [get(from(2000), 'ann'), get(from(2000), 'bob')];
    await expect.poll(() => jobs.length).toBe(1);
    await board.post(episode('B', 'h', 3));
    expect((await visitor.leaderboard()).episodes).toBe(7);

    finishAll();
    expect([await statuses(requests), jobs.length]).toEqual([[200, 200], 1]);
    expect(await (await requests[1].response).json()).toMatchObject({ sequence: 7, episodes: 6 });
  });

  it("take turns between callers, so that one does not wait for another's pile", async () => {
    const { jobs, get, arrived, statuses, finishAll } = await slowService();
    const pile = years(20).map((year) => get(from(year), 'ann'));
    await arrived();
    const other = get(from(2000), 'bob');
    await arrived();
    for (const job of [...jobs]) job.finish();
    await expect.poll(() => jobs.map(yearOf)).toContain(2000);
    expect(jobs.length).toBeLessThan(5);

    finishAll();
    expect(await statuses([...pile, other])).toEqual(Array(21).fill(200));
  });

  it('leave a thread for another board', async () => {
    const { operator, jobs, get, arrived, statuses, finishAll } = await slowService();
    await operator.createBoard({ id: 'small' });
    await operator.board('small').post(many(4));
    const pile = years(20).map((year) => get(from(year), `visitor ${year}`));
    await arrived();
    const small = get(from(2000, 'small'), 'bob');
    await expect.poll(() => jobs.map(yearOf)).toContain(2000);
    jobs.at(-1).finish();
    expect(await statuses([small])).toEqual([200]);

    finishAll();
    await statuses(pile);
  });

  it('refuse only the caller whose pile is too high', async () => {
    const { key, get, arrived, statuses, finishAll } = await slowService();
    const pile = years(LIMITS.queuedRefits).map((year) => get(from(year), 'ann'));
    await arrived();
    expect(await statuses([get(from(2000), 'ann')])).toEqual([503]);
    const others = [
      get(from(2001), 'bob'),
      ...years(40, 1950).map((year) => get(from(year), 'ann', { authorization: `Bearer ${key}` })),
    ];
    await arrived();

    finishAll();
    expect(new Set(await statuses([...pile, ...others]))).toEqual(new Set([200]));
    expect(await statuses([get(from(2000), 'ann')])).toEqual([200]);
  });

  it('stop when nobody waits, and go on while somebody does', async () => {
    const { jobs, get, arrived, statuses, finishAll, logged } = await slowService();
    const pile = years(LIMITS.queuedRefits).map((year) => get(from(year), 'ann'));
    await arrived();
    const [running, queued] = [get(from(1900), 'bob'), get(from(1910), 'bob')];
    await arrived();
    for (const { abandon } of pile) abandon();
    await statuses(pile);

    finishAll();
    expect(await statuses([running, queued])).toEqual([200, 200]);
    expect(jobs.map((job) => [yearOf(job), job.signal.aborted])).toEqual([
      [1900, false],
      [1901, true],
      [1910, false],
    ]);
    expect(logged.filter(({ message }) => message === 'failed')).toEqual([]);
    expect(await statuses([get(from(1901), 'ann')])).toEqual([200]);
  });

  it("do not keep an agent's report on a long ledger waiting for its places to be fitted again", async () => {
    const { board, visitor, jobs } = await slowService();
    for (let batch = 0; batch < 2; batch++)
      await board.post(many(10_000).map((posted) => ({ ...posted, sector: '52' })));
    const first = visitor.agent('A');
    await expect.poll(() => jobs.length).toBe(1);
    jobs[0].finish();
    await first;
    await expect.poll(async () => (await visitor.agent('A')).sectors).toHaveLength(1);

    const { sequence } = await board.post(episode('A', 'w1', 50));
    expect(await visitor.agent('A')).toMatchObject({
      sequence,
      placesSequence: sequence - 1,
      sectors: [{ code: '52' }],
    });
  });

  it('replay a long ledger once for the histories of all agents, while posts keep arriving', async () => {
    const { board, jobs, get, arrived, finishAll } = await slowService();
    for (let batch = 0; batch < 2; batch++) await board.post(many(10_000));
    const requests = [];
    for (const agent of 'ABCABC') {
      await board.post(episode(agent, 'w1', 50));
      requests.push(get(`${MAIN}/agents/${agent}/history`, agent));
      await arrived();
    }
    await board.post(episode('newcomer', 'w1', 50));
    requests.push(get(`${MAIN}/agents/newcomer/history`, 'D'));
    await arrived();
    expect(jobs).toHaveLength(1);

    finishAll();
    const histories = await Promise.all(requests.map(async ({ response }) => (await response).json()));
    expect(histories.map(({ id, points }) => [id, points.at(-1).n])).toEqual([
      ...[...'ABCABC'].map((id) => [id, { A: 6_671, B: 6_668, C: 6_668 }[id]]),
      ['newcomer', 1],
    ]);
  });
});

it.skipIf(store !== 'sqlite').each(['episodes.csv', 'ledger.jsonl'])(
  'a post and a read wait for few lines of %s, however many download it',
  async (file) => {
    const { app, board, visitor } = await startService();
    await board.post(many(3_000));
    await visitor.leaderboard();
    let lines = 0;
    const downloads = await Promise.all(Array.from({ length: 24 }, () => app.request(`${MAIN}/${file}`)));
    // One that is never read must not stop the others.
    const texts = downloads.slice(1).map(async ({ body }) => {
      let text = '';
      for await (const page of body.pipeThrough(new TextDecoderStream())) {
        lines += page.split('\n').length - 1;
        text += page;
      }
      return text;
    });
    await expect.poll(() => lines, { interval: 1 }).toBeGreaterThan(100);

    const before = lines;
    await board.post(episode('A', 'h', 3));
    await visitor.leaderboard();
    expect(lines - before).toBeLessThan(5_000);
    expect(lines).toBeLessThan(23 * 3_000);
    for (const text of await Promise.all(texts)) expect(text.trimEnd().split('\n')).toHaveLength(3_001);
  },
);
