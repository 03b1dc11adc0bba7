import { groundCost, type Lodging, nightCost, type Restaurant } from '../data/rows.ts';
import { MEALS, type PlanDay } from '../plan/plan.ts';
import {
  flightNumberIn,
  isFilled,
  kmOf,
  legOf,
  matches,
  type RawPlan,
  required,
  splitPlace,
  Voided,
} from './cogym-reading.ts';
import { budgetFaults, cuisineFaults, houseRuleFaults, roomTypeFaults } from './common.ts';
import type { Check, HardCheck } from './verdicts.ts';

/** A place that matches no row costs nothing and breaks no rule. */
const lodgingsOf = ({ days, database }: RawPlan): Lodging[] =>
  days.flatMap((day) => matches(database.lodgings, required(day, 'accommodation')).slice(0, 1));

const restaurantsOf = ({ database }: RawPlan, meals: string[]): Restaurant[] =>
  meals.flatMap((meal) => matches(database.restaurants, meal).slice(0, 1));

const mealsOf = (day: PlanDay): string[] => MEALS.map((meal) => required(day, meal));

function legCost(plan: RawPlan, day: PlanDay): number {
  const { people } = plan.trip;
  const text = required(day, 'transportation');
  const route = isFilled(text) && legOf(day);
  if (!route) return 0;
  if (/flight number/i.test(text)) return (plan.database.flightsNumbered(flightNumberIn(text))[0]?.price ?? 0) * people;
  const mode = (['self-driving', 'taxi'] as const).find((name) => text.toLowerCase().includes(name));
  if (!mode) return 0;
  const km = kmOf(plan, route);
  if (km === undefined) throw new Voided(`The way from ${route[0]} to ${route[1]} has no price.`);
  return groundCost(km, mode, people);
}

export const COGYM_HARD: Record<HardCheck, Check<RawPlan>> = {
  valid_cuisine(plan) {
    // A meal at home also hides the later meals of its day.
    const meals = plan.days.map(mealsOf).flatMap((ofDay) => {
      const atHome = ofDay.findIndex((meal) => splitPlace(meal).city === plan.trip.origin);
      return atHome < 0 ? ofDay : ofDay.slice(0, atHome);
    });
    return cuisineFaults(restaurantsOf(plan, meals), plan.trip);
  },

  valid_room_rule: (plan) => houseRuleFaults(lodgingsOf(plan), plan.trip),

  *valid_transportation({ days, trip }) {
    const word = trip.transport === 'no flight' ? 'Flight' : 'Self-driving';
    if (days.some((day) => required(day, 'transportation').includes(word))) yield `The wish is "${trip.transport}".`;
  },

  valid_room_type: (plan) => roomTypeFaults(lodgingsOf(plan), plan.trip),

  valid_cost(plan) {
    const { people } = plan.trip;
    const costs = [
      ...plan.days.map((day) => legCost(plan, day)),
      ...restaurantsOf(plan, plan.days.flatMap(mealsOf)).map(({ averageCost }) => averageCost * people),
      ...lodgingsOf(plan).map((lodging) => nightCost(lodging, people)),
    ];
    return budgetFaults(
      costs.reduce((sum, cost) => sum + cost, 0),
      plan.trip,
    );
  },
};
