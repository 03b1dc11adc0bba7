import { expect, onTestFinished, vi } from 'vitest';
import { startModelServer } from '../../scripts/model-server.ts';
import { SeatClient } from '../../src/client/index.ts';

export const TRIP = { task: 'travel-planning', case: 0, agent: 'baseline' };
export const REMOTE_TRIP = { ...TRIP, agent: 'heron', remote: true };
/** All of the first sample case's brief. */
export const WISHES = 'We are two people. We can spend $1,000. Our dog is coming. We want the whole place.';

export const say = (text) => ({ type: 'message', text });
export const run = (name, args) => ({ type: 'task', name, args });
export const edit = (text) => run('EDITOR_UPDATE', { text });
export const FINISH = { type: 'finish' };

export const eventually = (read) => expect.poll(read);

/** A seat whose stream is being read. `act` acts on all that the seat can see now. */
export function sit(link, fetch) {
  const leaving = new AbortController();
  const client = new SeatClient(link, { fetch, signal: leaving.signal });
  const messages = [];
  const following = (async () => {
    for await (const message of client.follow()) messages.push(message);
  })().catch((error) => error);
  onTestFinished(() => leaving.abort());
  const dataOf = (wanted) => messages.filter(({ type }) => type === wanted).map(({ data }) => data);
  return {
    client,
    following,
    leave: () => leaving.abort(),
    events: () => dataOf('event'),
    status: () => dataOf('status').at(-1),
    chat: () => dataOf('event').flatMap(({ patch }) => patch.chat?.text ?? []),
    view: async () => (await client.view()).view,
    act: async (action) => client.act(action, (await client.view()).seen),
  };
}

/** Settings for a service in this process whose one model is `respond`. */
export async function withModel(respond, more = {}) {
  const server = await startModelServer(respond);
  onTestFinished(server.close);
  vi.stubEnv('COMPATIBLE_API_KEY', '');
  return { ...server, settings: { liveModel: ['compatible/m'], liveBaseUrl: `${server.url}/v1`, ...more } };
}

export const REMOTE_PAPERS = { ...REMOTE_TRIP, task: 'related-work' };
export const isJudging = ({ fields }) => fields.includes('rating');

/** Finishes a related-work session with one citation, which caps the judge's rating at 1 of 5: a score of 20. */
export async function citeAndFinish(person) {
  await person.act({ type: 'sleep' });
  await person.act(run('SEARCH_ARXIV', { query: 'frost' }));
  const [{ title, link }] = (await person.view()).private.search_window.results;
  await person.act(run('ADD_PAPER_TO_LIBRARY', { titles: [title], links: [link] }));
  await person.act(edit('Frost [1].'));
  await person.act(FINISH);
  await person.following;
}
