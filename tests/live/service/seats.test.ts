import { describe, expect, it } from 'vitest';
import { takeSeat } from '../../../src/client/index.ts';
import { baselineAgent } from '../../../tasks/travel-planning/baselines/agent.ts';
import { travelSamples } from '../../support/gym.ts';
import { edit, eventually, FINISH, REMOTE_TRIP, run, say } from '../../support/live.ts';

import { tokenIn } from '../../support/study.ts';
import { post, startLive } from './start-live.ts';

describe('two seats', () => {
  it("keeps each seat's private state its own", async () => {
    const { person, agent } = await (await startLive()).begin(REMOTE_TRIP);
    await person.act(run('RESTAURANT_SEARCH', { city: 'Sable Falls' }));
    await person.act(run('FLIGHT_SEARCH', { origin: 'Sable Falls', destination: 'b', date: 'soon' }));
    await agent.act(run('ACCOMMODATION_SEARCH', { city: 'Brinmoor' }));
    await agent.act(run('FLIGHT_SEARCH', { origin: 'a', destination: 'b', date: 'soon' }));
    const all = async (seat) => JSON.stringify([await seat.client.view(), seat.events()]);
    await person.act(say('Last'));
    await eventually(() => [person.chat().at(-1), agent.chat().at(-1)]).toEqual(['Last', 'Last']);

    expect(await all(agent)).toMatch(/Old ferry house/);
    expect(await all(agent)).not.toMatch(/Sable Falls|Our dog|by user failed/);
    expect(await all(person)).toMatch(/Our dog.*"ACCOMMODATION_SEARCH","args":\{"city":"Brinmoor"/);
    expect(await all(person)).not.toMatch(/Old ferry house|by agent failed/);
  });

  it("merges a stale edit by either side, and refuses one that would lose the other's", async () => {
    const { person, agent } = await (await startLive()).begin(REMOTE_TRIP);
    await person.act(edit('one\ntwo\nthree'));
    const { seen } = await agent.client.view();
    await person.client.act(edit('ONE\ntwo\nthree'), seen);
    expect(await agent.client.act('EDITOR_UPDATE(text=one\nTWO\nthree)', seen)).toEqual({ ok: true });
    expect(await person.client.act(edit('one\ntwo\nTHREE'), seen)).toEqual({ ok: true });
    expect(await agent.client.act(edit('uno\ntwo\nthree'), seen)).toMatchObject({ ok: false });
    expect((await agent.view()).shared.travel_plan_editor).toBe('ONE\nTWO\nTHREE');
    await eventually(() => person.chat().at(-1)).toMatch(/by agent failed.*changed since/);
  });

  it("holds an agent's edits for the person if asked, pauses it, and leaves finishing to the person", async () => {
    const { person, agent } = await (await startLive()).begin({ ...REMOTE_TRIP, askFirst: true });
    await person.act(edit('one\ntwo'));
    await agent.act(edit('one\nTWO'));
    await person.act(edit('ONE\ntwo'));
    const [{ id }] = (await person.view()).pending;
    expect(await agent.act({ type: 'accept', id })).toMatchObject({ ok: false });
    await person.act({ type: 'accept', id });
    expect((await person.view()).shared.travel_plan_editor).toBe('ONE\nTWO');

    expect(await agent.act('FINISH()')).toMatchObject({ ok: false });
    await eventually(person.status).toMatchObject({ isAgentDone: true });
    await agent.act('ATTRACTION_SEARCH(city=Brinmoor)');
    await eventually(person.status).toMatchObject({ isAgentDone: false });
    await person.act({ type: 'sleep' });
    expect(await agent.act(say('Hello'))).toEqual({ ok: false, error: 'The agents are asleep.' });
  });

  it('does a retried action once, and carries on from the last event id', async () => {
    const service = await startLive();
    const { id, links, person } = await service.begin(REMOTE_TRIP);
    for (const text of ['a', 'a', 'b'])
      await post(service, id, links.person, { action: say(text), seen: 0, retry: true });
    await person.act(FINISH);
    await person.following;
    expect(person.chat().slice(1)).toEqual(['a', 'b']);
    const { text } = await service.call('GET', `/api/v1/live/sessions/${id}/events`, {
      key: tokenIn(links.agent),
      headers: { 'last-event-id': '1' },
    });
    expect(text.match(/^id: \d+/gm)).toEqual(['id: 2', 'id: 4']);
  });

  it('is not held up by a stream that nobody reads', async () => {
    const { begin, fetch } = await startLive();
    const { id, links, person, agent } = await begin(REMOTE_TRIP);
    await fetch(`/api/v1/live/sessions/${id}/events`, { headers: { authorization: `Bearer ${tokenIn(links.agent)}` } });
    for (let sent = 0; sent < 30; sent++) await person.client.act(say('x'.repeat(20_000)), 0);
    await eventually(agent.chat).toHaveLength(31);
  });

  it('seats any member from afar, against the simulated user', async () => {
    const { live, fetch, operator } = await startLive();
    const { id, agent, person } = await live.start({ ...REMOTE_TRIP, simulatedUser: true });
    expect(person).toBeUndefined();
    await baselineAgent(travelSamples().database.cities).play(await takeSeat(agent, { fetch }));
    expect(await live.score(id)).toMatchObject({ score: 100, episode: { board: 'live-simulated' } });
    expect((await operator.boards()).find((board) => board.id === 'live-simulated').kind).toBe('simulated');
  });
});
