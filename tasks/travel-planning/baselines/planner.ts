import { type Attraction, nightCost, type Restaurant } from '../data/rows.ts';
import { formatPlan, MEALS, type PlanDay } from '../plan/plan.ts';
import type { TripRequest } from '../request.ts';
import { serves } from '../rules/common.ts';
import { findRoute, type Research, search } from './route.ts';
import type { Wishes } from './understand.ts';

export interface Draft {
  text: string;
  cost: number;
}

const placeText = (place?: { name: string; city: string }): string =>
  place ? `${place.name.replace(/\s+/g, ' ')}, ${place.city}` : '-';

/** The cheapest plan that it can find for the wishes it knows. */
export function* planTrip(request: TripRequest, wishes: Wishes): Research<Draft> {
  const { people = 1 } = wishes;
  const { stops, homeward } = yield* findRoute(request, wishes);
  const days: PlanDay[] = [];
  let untasted = wishes.cuisines ?? [];
  let cost = homeward?.cost ?? 0;
  let from = request.origin;

  for (const { city, nights, arrival, lodging } of stops) {
    let restaurants = yield* search<Restaurant>('RESTAURANT_SEARCH', { city });
    const sights = (yield* search<Attraction>('ATTRACTION_SEARCH', { city })).filter(({ name }) => !name.includes(';'));
    const nextMeal = (): string => {
      const novelty = (restaurant: Restaurant): number =>
        untasted.filter((cuisine) => serves(restaurant, cuisine)).length;
      const [best] = restaurants.sort((a, b) => novelty(b) - novelty(a) || a.averageCost - b.averageCost);
      if (!best) return '-';
      restaurants = restaurants.filter(({ name }) => name !== best.name);
      untasted = untasted.filter((cuisine) => !serves(best, cuisine));
      cost += best.averageCost * people;
      return placeText(best);
    };

    const accommodation = placeText(lodging);
    cost += (arrival?.cost ?? 0) + (lodging ? nights * nightCost(lodging, people) : 0);
    days.push({
      current_city: `from ${from} to ${city}`,
      transportation: arrival?.text,
      dinner: nextMeal(),
      accommodation,
    });
    for (let night = 1; night < nights; night++) {
      const meals = Object.fromEntries(MEALS.map((meal) => [meal, nextMeal()]));
      const sight = sights.shift();
      days.push({ current_city: city, ...meals, attraction: sight && `${placeText(sight)};`, accommodation });
    }
    from = city;
  }
  days.push({ current_city: `from ${from} to ${request.origin}`, transportation: homeward?.text });
  return { text: formatPlan(days), cost };
}
