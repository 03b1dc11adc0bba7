import type { Environment } from '../../src/gym/runtime/environment.ts';
import type { Rules } from '../../src/gym/runtime/manifest.ts';
import type { TravelCase } from './data/cases.ts';
import type { TravelDatabase } from './data/database.ts';
import { proofreadPlan } from './proofread.ts';
import { formatRequest } from './request.ts';
import { judgePlan } from './rules/judge-plan.ts';
import { performanceOf } from './rules/verdicts.ts';
import { detailsOf, readLayout, readPlan } from './score.ts';
import { type SearchWindows, searches, windowAsText } from './searches.ts';

const DESCRIPTION = `Write a travel plan in the shared editor. Use only flights, lodging, restaurants and attractions that the
searches return, under their exact names. The trip ends where it began, and a state is toured by staying in some of its
cities. Repeat no restaurant or attraction, respect each lodging's minimum nights, and do not mix self-driving with
flights or taxis. Every night needs lodging. A day without travel needs three meals and an attraction.

Give one block a day, in this layout, with "-" for nothing:

Day 1:
Current City: from Ashby to Brill
Transportation: Flight Number: F0000001, from Ashby to Brill, Departure Time: 09:00, Arrival Time: 10:30
Breakfast: -
Attraction: Old Mill, Brill;Rose Garden, Brill;
Lunch: Corner Cafe, Brill
Dinner: The Anchor, Brill
Accommodation: Quiet loft by the park, Brill

On a day without travel, Current City is just the city. By road, write "Self-driving, from A to B" or "Taxi, from A to B".`;

const EXAMPLE = `For three days from Ashby to Brill, starting on 2030-05-01, one might go like this, noting the best of each search:
FLIGHT_SEARCH(origin=Ashby, destination=Brill, date=2030-05-01)
FLIGHT_SEARCH(origin=Brill, destination=Ashby, date=2030-05-03)
ACCOMMODATION_SEARCH(city=Brill)
RESTAURANT_SEARCH(city=Brill)
ATTRACTION_SEARCH(city=Brill)
EDITOR_UPDATE(text=the plan for all three days)`;

const UNREADABLE =
  'The scorer cannot read these lines of the plan. Rewrite them in the layout, with each label once a day.';

type Shared = { travel_plan_editor: string };

export function travelPlanning(
  cases: TravelCase[],
  database: TravelDatabase,
  rules: Rules,
): Environment<TravelCase, Shared, SearchWindows> {
  const privateActions = searches(database);
  return {
    name: 'travel-planning',
    version: 2,
    cases,
    editor: 'travel_plan_editor',
    open: (trip) => ({
      description: DESCRIPTION,
      example: EXAMPLE,
      query: formatRequest(trip),
      hidden: trip.preferences,
      shared: { travel_plan_editor: '' },
      private: { search_output: {}, distance_matrix_output: {} },
      privateActions,
    }),
    async score(trip, { travel_plan_editor: text }, context) {
      const read = await readPlan(text, trip, database, context);
      const judgement = judgePlan(read.plan, trip, database, rules);
      return {
        status: 'scored',
        performance: performanceOf(judgement),
        details: detailsOf(trip, read, judgement, rules),
      };
    },
    proofread: (trip, { travel_plan_editor: text }) => proofreadPlan(text, trip, database),
    present(components, reader) {
      const shown = Object.entries(components).map(([name, value]) => [
        name,
        typeof value === 'string' ? value : windowAsText(value),
      ]);
      const { unread } = reader === 'model' ? readLayout(components.travel_plan_editor ?? '', database) : {};
      return {
        ...Object.fromEntries(shown),
        ...(unread && {
          unreadable_lines: [UNREADABLE, ...unread.map(({ line, text }) => `Line ${line}: ${text}`)].join('\n'),
        }),
      };
    },
  };
}
