import { setTimeout as pause } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { eventually, FINISH, REMOTE_TRIP, run, say, sit, withModel } from '../../support/live.ts';
import { scriptedTeam } from '../../support/scripted-team.ts';
import { MODEL_AGENT, post, startLive } from './start-live.ts';

describe('restarts and nodes', () => {
  it('resumes with the chat, the searches, the notes and the tokens', async () => {
    const { settings, asked } = await withModel(scriptedTeam);
    const first = await startLive({ settings });
    // The first change reaches the database late, as one may while it waits for a connection.
    const lateChange = first.onNextWrite(/update "live_sessions"/, (commit) => pause(500).then(commit));
    const { id, links, person } = await first.begin({ task: 'related-work', case: 0, agent: MODEL_AGENT });
    await eventually(person.chat).toContain('Any wishes?');
    await person.act(run('SEARCH_ARXIV', { query: 'frost' }));
    const before = await person.view();
    await lateChange;
    person.leave();
    await first.stop();

    const calls = asked.length;
    const second = await startLive({ db: first.db, settings });
    const again = sit(links.person, second.fetch);
    await eventually(again.chat).toEqual([
      ...before.chat.map(({ text }) => text),
      expect.stringMatching(/has resumed/),
    ]);
    await eventually(() => asked[calls]?.prompt).toContain('[n] Noted.');
    await again.act({ type: 'sleep' });
    const [{ title, link }] = before.private.search_window.results;
    expect(await again.act(run('ADD_PAPER_TO_LIBRARY', { titles: [title], links: [link] }))).toEqual({ ok: true });
    await again.act(FINISH);
    await again.following;
    await second.live.score(id);
    // Two calls before the restart and two or three after it, of 15 tokens each.
    expect((await second.operator.board('live').episodes()).episodes[0].effort.tokens).toBeGreaterThanOrEqual(60);
  });

  it('lets one node at a time append to a log', async () => {
    const one = await startLive();
    const other = await startLive({ db: one.db });
    const { id, person } = await one.live.start(REMOTE_TRIP);
    const send = (node, text) => post(node, id, person, { action: say(text), seen: 0 });
    expect((await send(one, 'first')).status).toBe(200);
    expect(await send(other, 'refused')).toMatchObject({
      status: 503,
      json: { detail: expect.stringMatching(/Another server/) },
    });

    // To the other node, the first has now been silent for a minute.
    other.clock.time += 60_000;
    expect((await send(other, 'second')).status).toBe(200);
    expect((await send(one, 'too late')).status).toBe(503);
    await other.stop();
    await eventually(async () => (await send(one, 'third')).status).toBe(200);

    const { events } = await one.live.session(id);
    expect(events.map(({ index }) => index)).toEqual([0, 1, 2, 3, 4, 5]);
    expect(events.flatMap(({ action }) => action?.text ?? [])).toEqual(['first', 'second', 'third']);
  });
});
