import { describe, expect, it } from 'vitest';
import { runInline } from '../../src/board/leaderboard/jobs/index.ts';
import { rank } from '../../src/index.ts';
import { episode, MAIN, refusalOf, startService } from '../support/service.ts';
import { store } from '../support/stores.ts';
import { expectRatings, textbookFilter } from '../support/textbook.ts';

/** Synthetic: A is ahead of B, and B of C. Entries 2 to 46. */
const EPISODES = Array.from({ length: 45 }, (_, index) =>
  episode('ABC'[index % 3], `w${index % 7}`, [70, 58, 45][index % 3] + ((index * 37) % 23), {
    task: `t${index % 4}`,
    occupation: index % 2 ? '13-2011.00' : '15-1252.00',
    completedAt: '2026-03-01',
    effort: { costUsd: 0.1 + (index % 5), minutes: 10 + index },
  }),
);

async function filledService(options) {
  const service = await startService(options);
  await service.board.post(EPISODES);
  return service;
}

describe('making a release', () => {
  it('names the last entry, or an earlier one by sequence or time', async () => {
    const { board, visitor, clock } = await filledService();
    const { hash } = await visitor.leaderboard();
    expect(await board.createRelease({ name: 'v1.0', notes: '# First' })).toMatchObject({
      name: 'v1.0',
      board: 'main',
      title: 'Human–agent teams',
      notes: '# First',
      recordedAt: '2026-06-01T00:00:00.000Z',
      sequence: 46,
      hash,
      entry: { sequence: 47, hash: (await visitor.leaderboard()).hash },
      episodes: 45,
      ranked: 3,
      changes: null,
      url: expect.stringMatching(/^http:\/\/[^/]+\/releases\/main\/v1\.0$/),
    });

    clock.time += 60_000;
    await board.post(episode('A', 'w0', 80));
    await board.createRelease({ name: 'early', asOf: 10 });
    await board.createRelease({ name: 'by-time', asOf: '2026-06-01T00:00:30Z' });
    expect((await visitor.releases()).map(({ name, sequence }) => [name, sequence])).toEqual([
      ['by-time', 47],
      ['v1.0', 46],
      ['early', 10],
    ]);
  });

  it('is done once, however often and from however many requests it is repeated', async () => {
    const { board, call, key } = await filledService();
    const create = (more) => call('POST', `${MAIN}/releases`, { key, body: { name: 'v1', notes: 'Hello', ...more } });
    const answers = [...(await Promise.all([create(), create(), create()])), await create()];
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 200, 201]);
    expect(new Set(answers.map(({ text }) => text)).size).toBe(1);

    await board.post(episode('A', 'w0', 80));
    expect(await create({ asOf: 46 })).toMatchObject({ status: 200, text: answers[0].text });
    expect((await board.leaderboard()).sequence).toBe(48);
  });

  it('never gives a name a second meaning', async () => {
    const { board } = await filledService();
    await board.createRelease({ name: 'v1' });
    for (const other of [{ name: 'V1' }, { notes: 'Other' }, { authors: ['Other'] }, { asOf: 20 }])
      expect(await refusalOf(board.createRelease({ name: 'v1', ...other }))).toMatchObject({ status: 409 });
    await board.post(episode('A', 'w0', 80));
    expect((await refusalOf(board.createRelease({ name: 'v1' }))).detail).toContain('already a release, of entry 46');
    expect(await board.releases()).toHaveLength(1);
  });

  it('refuses a bad name, a moment to come and a board with nothing ranked, and writes nothing', async () => {
    const { board } = await filledService();
    for (const name of ['', '..', 'v1.', 'a b', 'a/b', 'é', 'v1\n', 'x'.repeat(65)])
      expect(await refusalOf(board.createRelease({ name }))).toMatchObject({
        status: 422,
        errors: [{ field: 'name' }],
      });
    for (const bad of [{ asOf: 47 }, { asOf: 'soon' }, { authors: [] }, { notes: 'x'.repeat(20_001) }])
      expect((await refusalOf(board.createRelease({ name: 'v1', ...bad }))).status).toBe(422);
    expect((await refusalOf(board.createRelease({ name: 'v1', asOf: 1 }))).detail).toContain('nothing to release');
    expect((await board.leaderboard()).sequence).toBe(46);
  });

  it('refuses notes that expand to megabytes, and takes a long table', async () => {
    const { board } = await filledService();
    const notes = `[a]: https://example.org/${'x'.repeat(2_000)}\n\n${'[a] '.repeat(1_000)}`;
    expect(await refusalOf(board.createRelease({ name: 'v1', notes }))).toMatchObject({
      status: 422,
      errors: [{ field: 'notes' }],
    });
    const table = `|a|b|\n|-:|-:|\n${'|1|2|\n'.repeat(3_300)}`;
    expect((await board.createRelease({ name: 'v1', notes: table })).notes).toBe(table.trim());
  });

  it('is previewed with what is still undecided', async () => {
    const { board, addVendor } = await filledService();
    const vendor = (await addVendor('Acme', ['V'])).board;
    const { episodes, sequence } = await vendor.post([episode('V', 'x', 90), episode('V', 'y', 91)]);
    await vendor.dispute(episodes[0].number, 'Too low');
    expect(await board.previewRelease()).toMatchObject({ sequence, ranked: 3, pendingEpisodes: 2, openDisputes: 1 });
    expect(await board.previewRelease({ asOf: 46 })).toMatchObject({ pendingEpisodes: 0, openDisputes: 0 });
  });

  it('is announced in the feed of its board', async () => {
    const { board, call } = await filledService();
    const { url } = await board.createRelease({ name: 'v1', notes: 'Less <than>' });
    const [, latest] = (await call('GET', `${MAIN}/feed.atom`)).text.split('<entry>');
    expect(latest).toContain('<title>Release v1 of Human–agent teams</title>');
    expect(latest).toContain(`href="${url}"`);
    expect(latest).toContain('Less &lt;than&gt;');
    expect((await call('GET', `${MAIN}/feed.atom?agent=A`)).text).not.toContain('Release');
  });
});

describe('asking for a release', () => {
  it('takes any letter case, and never reads a name as a sequence', async () => {
    const { board, visitor } = await filledService();
    await board.createRelease({ name: '12' });
    await board.createRelease({ name: 'Spring', asOf: 20 });
    expect((await visitor.leaderboard({ release: '12' })).sequence).toBe(46);
    expect((await visitor.leaderboard({ release: 'sPRING' })).sequence).toBe(20);
    expect(new URL((await visitor.release('spring')).url).pathname).toBe('/releases/main/Spring');
  });

  it('refuses an unknown name with the known ones, and a moment beside a name', async () => {
    const { board, visitor } = await filledService();
    for (const name of ['v1', 'v2']) await board.createRelease({ name });
    for (const ask of [() => visitor.leaderboard({ release: '46' }), () => visitor.release('46')])
      expect(await refusalOf(ask())).toMatchObject({ status: 404, detail: expect.stringContaining('are v2, v1.') });
    expect(await refusalOf(visitor.leaderboard({ release: 'v1', asOf: 46 }))).toMatchObject({
      status: 422,
      detail: expect.stringContaining('together with asOf'),
    });
  });
});

describe('nothing later alters a release', () => {
  const QUERIES = {
    leaderboard: ['include=confidence,transparency,coverage,tasks&pairs=true', 'model=collabskill', 'of=workers'],
    compare: ['a=A&b=B'],
    getAgentHistory: ['', 'model=collabskill'],
  };

  /** A request for each route of the OpenAPI document that takes this parameter. */
  async function pathsTaking(call, parameter) {
    const { paths } = (await call('GET', '/api/v1/openapi.json')).json;
    return Object.entries(paths)
      .filter(([, { get }]) => get?.['x-role'] === 'public' && get.parameters?.some(({ name }) => name === parameter))
      .flatMap(([path, { get }]) =>
        (QUERIES[get.operationId] ?? ['']).map(
          (query) => `${path.replace('{board}', 'main').replace('{id}', 'A').replace('{number}', '2')}?${query}`,
        ),
      );
  }

  async function answersTo(call, paths, query) {
    const answers = {};
    for (const path of paths) {
      const { status, text } = await call('GET', `${path}&${query}`);
      expect([path, status]).toEqual([path, 200]);
      answers[path] = text;
    }
    return answers;
  }

  it('on any route that takes asOf, nor does a restart', async () => {
    const { board, call, db, stop, addVendor, clock } = await filledService();
    await board.putAgent('A', { name: 'Heron', version: '1' });
    await board.createRelease({ name: 'v0', asOf: 30 });
    const { sequence } = await board.createRelease({ name: 'v1' });

    const withAsOf = await pathsTaking(call, 'asOf');
    const paths = [...(await pathsTaking(call, 'release')), `${MAIN}/releases/v1?`];
    expect(withAsOf.length).toBeGreaterThan(10);
    const answersOf = async (service) => ({
      ...(await answersTo(service, paths.slice(0, -1), 'release=v1')),
      ...(await answersTo(service, paths.slice(-1), '')),
    });
    const released = await answersOf(call);
    expect(released).toMatchObject(await answersTo(call, withAsOf, `asOf=${sequence}`));

    clock.time += 86_400_000;
    const later = (agent) => episode(agent, 'newcomer', 99, { task: 'later', occupation: '23-1011.00', sector: '54' });
    await board.post(['C', 'C', 'C', 'D'].map(later));
    await board.void(2, 'Copied');
    await board.regrade(5, 3, 'Appeal');
    const vendor = await addVendor('Acme', ['V']);
    await board.putAgent('A', { name: 'Renamed', version: '2', vendor: 'Acme' });
    await board.putAgent('D', { supersedes: 'A' });
    await vendor.board.dispute(8, 'Too low');
    await board.retireAgent('B', 'Withdrawn');
    await board.update({ title: 'Another title', model: 'collabskill', parameters: { k: 1 } });
    await board.eraseWorker((await board.findWorker('w0')).pseudonym);
    await board.createRelease({ name: 'between', asOf: 40 });
    expect(await answersOf(call)).toEqual(released);

    await stop();
    const restarted = await startService({ db });
    expect(await answersOf(restarted.call)).toEqual(released);

    const shown = await restarted.visitor.leaderboard({ release: 'v1' });
    const { entries } = rank(EPISODES);
    expectRatings(shown, Object.fromEntries(entries.map(({ id, mu, sigma }) => [id, { mu, sigma }])), 1e-4);
    expect(shown).toMatchObject({ settled: true, entries: [{ name: 'Heron' }, { name: 'B' }, { name: 'C' }] });
    expect(await restarted.visitor.release('v1')).toMatchObject({ title: 'Human–agent teams' });
    expect(released[`${MAIN}/agents/A/badge.svg?`]).toContain('#1 of 3 in release v1');
  });

  it('when a long board restarts from its snapshot', async () => {
    const { board, db, stop } = await filledService();
    const release = await board.createRelease({ name: 'v1', notes: 'Kept' });
    await board.post(Array.from({ length: 5_000 }, () => episode('A', undefined, 50, { solo: true, task: 't0' })));
    await board.releases();
    await stop();
    expect(await (await startService({ db })).visitor.release('v1')).toEqual(release);
  });

  it.skipIf(store === 'cloudflare')('when the task bank changes', async () => {
    const { board, visitor, operator } = await filledService();
    await board.createRelease({ name: 'v1' });
    const tasks = async () => (await visitor.leaderboard({ release: 'v1', include: ['tasks'] })).tasks;
    const before = await tasks();
    for (const id of ['t0', 'unplayed']) {
      await operator.taskBank.putTask(id, { title: id, prompt: 'Write.', occupations: ['23-1011.00'], sector: '54' });
      await operator.taskBank.publishTask(id);
    }
    expect(await tasks()).toEqual(before);
  });

  it.skipIf(store === 'cloudflare')('when a fit fails, which gives an error and no other model’s ranks', async () => {
    let isFailing = false;
    const runner = (name, inputs) =>
      isFailing && name === 'slowFit' ? Promise.reject(new Error('Out of memory')) : runInline(name, inputs);
    const { board, db, stop } = await filledService();
    await board.createRelease({ name: 'v1' });
    await stop();

    const restarted = await startService({ db, runner });
    isFailing = true;
    expect((await refusalOf(restarted.visitor.leaderboard({ release: 'v1' }))).status).toBe(500);
    expect((await refusalOf(restarted.board.createRelease({ name: 'v2' }))).status).toBe(500);
    expect(await restarted.board.releases()).toHaveLength(1);
    isFailing = false;
    expect((await restarted.visitor.leaderboard({ release: 'v1' })).model).toBe('calibrated');
  });
});

describe('what changed since the release before', () => {
  it('lists agents, episodes and the model', async () => {
    const { board } = await startService();
    await board.update({ model: 'collabskill' });
    const first = [episode('A', 'h', 9), episode('B', 'h', 6), episode('C', 'h', 3), episode('A', 'g', 8)];
    const numbers = (await board.post(first)).episodes.map(({ number }) => number);
    await board.createRelease({ name: 'v1' });

    const [added, shortLived] = [episode('D', 'g', 1), episode('D', 'g', 2)];
    const posted = await board.post([added, shortLived]);
    await board.void(posted.episodes[1].number, 'Never in a release');
    await board.void(numbers[2], 'Copied');
    await board.regrade(numbers[1], 40, 'Appeal');
    await board.putAgent('B', { name: 'Bee' });
    await board.retireAgent('A', 'Withdrawn');
    await board.update({ parameters: { k: 2 } });
    const { changes } = await board.createRelease({ name: 'v2' });

    const scoreIn = (episodes, id, k) => {
      const { mu, sigma } = textbookFilter(episodes).agents[id];
      return expect.closeTo(mu - k * sigma, 6);
    };
    const second = [first[0], { ...first[1], score: 40 }, first[3], added];
    const from = (id, place) => ({ rank: place, conservative: scoreIn(first, id, 3) });
    const to = (id, place) => ({ rank: place, conservative: scoreIn(second, id, 2) });
    expect(changes.agents).toEqual([
      { id: 'B', name: 'Bee', formerName: 'B', from: from('B', 2), to: to('B', 1) },
      { id: 'A', name: 'A', status: 'retired', from: from('A', 1), to: to('A', 2) },
      { id: 'D', name: 'D', from: null, to: to('D', 3) },
      { id: 'C', name: 'C', from: from('C', 3), to: null },
    ]);
    expect(changes).toMatchObject({
      since: 'v1',
      episodes: { added: 1, voided: 1, regraded: 1 },
      rating: { from: { parameters: { k: 3 } }, to: { parameters: { k: 2 } } },
    });
    expect((await board.createRelease({ name: 'v3' })).changes).toMatchObject({
      since: 'v2',
      episodes: { added: 0, voided: 0, regraded: 0 },
      rating: null,
    });
  });
});

describe('a citation', () => {
  it('credits the site by the name that it had', async () => {
    const { board, operator } = await filledService();
    const rename = (name) => operator.call('PATCH /api/v1/site', { body: { name } });
    await rename('Work Lab');
    const { hash, url } = await board.createRelease({ name: 'v1' });
    await rename('Other Lab');
    expect((await board.release('v1')).citation.text).toBe(
      `Work Lab (2026). Human–agent teams, release v1. Ledger entry 46, SHA-256 ${hash}. ${url}`,
    );
  });

  it('keeps text from being read as TeX, and labels a board that is not real', async () => {
    const { operator } = await startService();
    await operator.createBoard({ id: 'sim', kind: 'simulated', title: String.raw`50% R&D } \input{x} $#~^` });
    const board = operator.board('sim');
    await board.post(EPISODES);
    const { citation, hash, url } = await board.createRelease({ name: 'v_1', authors: ['Smith and Sons', 'A&B'] });
    expect(citation.bibtex).toBe(String.raw`@misc{sim-v_1,
  author = {{Smith and Sons} and {A\&B}},
  title = {{50\% R\&D \textbraceright{} \textbackslash{}input\textbraceleft{}x\textbraceright{} \$\#\textasciitilde{}\textasciicircum{}, release v\_1 (simulated workers)}},
  year = {2026},
  month = jun,
  howpublished = {\url{${url}}},
  note = {Ledger entry 46, SHA-256 ${hash}}
}`);
  });
});
