import { describe, expect, it } from 'vitest';
import { edit, eventually, FINISH, REMOTE_TRIP, run, TRIP, withModel } from '../../support/live.ts';
import { scriptedTeam } from '../../support/scripted-team.ts';
import { refusalOf } from '../../support/service.ts';
import { OWN_TRIP, planAndFinish, startLive } from './start-live.ts';

describe('results', () => {
  it('records a case once, by its scorer, and shows the score only after the ratings', async () => {
    const { begin, live, operator, clock } = await startLive();
    const { id, person } = await begin({ ...TRIP, worker: 'ada' });
    await eventually(person.chat).toHaveLength(2);
    clock.time += 3000;
    await planAndFinish(person);
    await eventually(async () => (await live.session(id)).episode).toMatchObject({ board: 'live' });
    expect(await person.client.summary()).toMatchObject({ score: null, episode: null });

    const ratings = { outcome: 2, collaboration: 4 };
    // The plan meets every wish, so it passes all checks whatever the person thinks of it.
    expect(await person.client.rate(ratings)).toMatchObject({ score: 100 });
    await Promise.all([person.client.rate(ratings), live.score(id)]);
    expect((await refusalOf(person.client.rate({ ...ratings, outcome: 5 }))).status).toBe(409);
    expect((await operator.board('live').episodes()).episodes).toMatchObject([
      {
        agent: 'baseline',
        score: 100,
        occupation: '41-3041.00',
        posted: { worker: 'ada' },
        effort: { rounds: 2, minutes: 0.05, utility: [0, 100] },
      },
    ]);
  });

  it.each([
    [1, 0],
    [4, 75],
  ])('scores an own request rated %i as %i, on a board of its own', async (outcome, score) => {
    const { begin, live, operator } = await startLive();
    const { id, person } = await begin(OWN_TRIP);
    expect((await person.client.view()).briefing).toMatchObject({ hidden: [], query: OWN_TRIP.request });
    expect((await refusalOf(person.client.rate({ outcome, collaboration: 3 }))).detail).toMatch(/Finish the session/);
    await planAndFinish(person);
    await eventually(async () => (await live.session(id)).state).toBe('unrated');
    await person.client.rate({ outcome, collaboration: 3 });
    expect((await operator.board('live-own').episodes()).episodes).toMatchObject([{ score, task: 'travel-planning' }]);
    expect((await operator.boards()).map((board) => board.id)).not.toContain('live');
  });

  it("keeps a person's session off a board of another kind", async () => {
    const { begin, live, operator } = await startLive();
    await operator.createBoard({ id: 'live', kind: 'demo' });
    const { id, person } = await begin(TRIP);
    await planAndFinish(person);
    expect(await live.score(id)).toMatchObject({
      score: 100,
      episode: null,
      problem: expect.stringMatching(/kind demo/),
    });
  });

  it('unblinds a choice only once it is made, and counts it in the win rate', async () => {
    const { begin, live, call } = await startLive();
    expect((await call('GET', '/api/v1/live/win-rate')).status).toBe(401);
    expect(await live.winRate()).toEqual({ all: null, agents: [] });
    for (const wanted of ['team', 'autonomous']) {
      const { person } = await begin(TRIP);
      await person.act({ type: 'sleep' });
      await person.act(edit('Ours'));
      await person.act(FINISH);
      await person.following;
      expect((await refusalOf(person.client.comparison())).detail).toMatch(/Rate the session first/);
      await person.client.rate({ outcome: 3, collaboration: 3 });
      const pair = await person.client.comparison();
      expect(Object.values(pair).sort()).toEqual([expect.stringMatching(/^Day 1:/), 'Ours']);
      expect(await person.client.comparison()).toEqual(pair);
      const side = (pair.first === 'Ours') === (wanted === 'team') ? 'first' : 'second';
      expect((await person.client.choose(side)).preferred).toBe(wanted);
      expect((await refusalOf(person.client.choose('tie'))).status).toBe(409);
    }
    const tally = { team: 1, tie: 0, autonomous: 1, winRate: 0.5 };
    expect(await live.winRate()).toMatchObject({ all: tally, agents: [{ agent: 'baseline', ...tally }] });
  });

  it('outlives a model that is down, and scores the session when its judge is back', async () => {
    let isDown = true;
    const { settings } = await withModel((asked) => (isDown ? { status: 401 } : scriptedTeam(asked)));
    const { begin, live } = await startLive({ settings });
    const { id, person } = await begin({ ...REMOTE_TRIP, task: 'related-work' });
    await person.act(run('SEARCH_ARXIV', { query: 'frost' }));
    const [{ title, link, abstract }] = (await person.view()).private.search_window.results;
    const add = run('ADD_PAPER_TO_LIBRARY', { titles: [title], links: [link] });
    expect(await person.act(add)).toEqual({ ok: true });
    expect((await person.view()).shared.library).toEqual([{ title, link, notes: `- ${abstract}` }]);
    expect(await person.act(run('LIBRARY_TO_DRAFT', { example: '' }))).toMatchObject({ ok: false });

    await person.act(edit('Frost [1].'));
    await person.act(FINISH);
    await person.following;
    expect(await live.score(id)).toMatchObject({ state: 'unscored', score: null, episode: null });
    isDown = false;
    // One citation caps the rating at 1 of 5.
    expect(await live.score(id)).toMatchObject({ state: 'scored', score: 20, episode: { board: 'live' } });
  });
});
