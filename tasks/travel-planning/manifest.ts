import type { Manifest } from '../../src/gym/runtime/manifest.ts';
import type { Member } from '../../src/gym/runtime/member.ts';

export default {
  name: 'travel-planning',
  title: 'Plan a trip',
  // Travel agents, in administrative and support services.
  occupation: '41-3041.00',
  sector: '56',

  async load(options) {
    const { loadTravelData } = await import('./data/load.ts');
    const { travelPlanning } = await import('./environment.ts');
    const { baselineAgent } = await import('./baselines/agent.ts');
    const { baselineUser } = await import('./baselines/user.ts');
    const { cases, database } = loadTravelData(options);
    const agent = (): Member => baselineAgent(database.cities);
    return {
      ...travelPlanning(cases, database, options.rules),
      baselines: { agent, user: baselineUser, solo: agent },
      isSample: !options.cases,
      note: options.data
        ? 'Searches cover the loaded tables only, not real timetables or prices.'
        : 'Searches cover the loaded tables only: a synthetic sample with invented cities, such as Harrowgate and Brinmoor, in May 2030.',
      // Any case will do: the workspace uses it only for the query and the hidden brief, which an own request replaces.
      ownCase: () => cases[0],
    };
  },
} satisfies Manifest;
