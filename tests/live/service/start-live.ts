import { eventually, FINISH, say, sit, TRIP, WISHES } from '../../support/live.ts';
import { startService } from '../../support/service.ts';
import { tokenIn } from '../../support/study.ts';

export const MODEL_AGENT = 'collaborative:compatible/m';
export const OWN_TRIP = {
  ...TRIP,
  case: undefined,
  request: 'A 3-day trip from Harrowgate to Brinmoor starting on 2030-05-04.',
};

export async function startLive(options) {
  const service = await startService(options);
  const fetch = (url, init) => service.app.request(url, init);
  const { live } = service.operator;
  async function begin(plan) {
    const links = await live.start(plan);
    return {
      id: links.id,
      links,
      person: links.person && sit(links.person, fetch),
      agent: links.agent && sit(links.agent, fetch),
    };
  }
  return { ...service, fetch, live, begin };
}

export const post = ({ call }, id, link, body) =>
  call('POST', `/api/v1/live/sessions/${id}/actions`, { key: tokenIn(link), body });

export async function planAndFinish(person) {
  await eventually(person.chat).toHaveLength(2);
  await person.act(say(WISHES));
  await eventually(() => person.chat().at(-1)).toMatch(/I have updated the plan/);
  await person.act(FINISH);
  await person.following;
}
