import { type Attraction, nightCost, type Restaurant } from '../data/rows.ts';
import { type Field, formatPlan, MEALS, type PlanDay } from '../plan/plan.ts';
import { dateOf } from '../request.ts';
import { serves } from '../rules/common.ts';
import { type Entries, placeOf } from './revise.ts';
import { findRoute, type Leg, type Research, search, type Trip } from './route.ts';
import { MODE_NAMES, type Wishes } from './wishes.ts';

export interface Draft {
  text: string;
  /** Of the entries that the person has not edited. */
  cost: number;
  /** What it could not do, in sentences. */
  shortfalls: string[];
}

const placeText = (place?: { name: string; city: string }): string =>
  place ? `${place.name.replace(/\s+/g, ' ')}, ${place.city}` : '-';

/** The cheapest plan that it can find for the wishes it knows. It repeats no place that the person's `edits` name. */
export function* planTrip(trip: Trip, wishes: Wishes, edits: Entries): Research<Draft> {
  const { people = 1, avoidedCuisines = [], cityCount, mode } = wishes;
  const { stops, homeward } = yield* findRoute(trip, wishes);
  const days: PlanDay[] = [];
  const shortfalls = new Set<string>();
  let untasted = wishes.cuisines ?? [];
  let cost = 0;
  let from = trip.origin;

  const edited = [...edits.values()].join('\n').toLowerCase();
  const isTaken = ({ name }: { name: string }): boolean => edited.includes(name.toLowerCase());
  /** On the day that is being written. */
  const isEdited = (field: Field): boolean => edits.has(placeOf(days.length + 1, field));

  function travel(leg: Leg | undefined, to: string): PlanDay {
    const way = `from ${from} to ${to} on ${dateOf(trip, days.length)}`;
    if (!isEdited('transportation')) {
      cost += leg?.cost ?? 0;
      if (!leg) shortfalls.add(`I found no way ${way} that fits your wishes, so that line is empty.`);
      else if (mode && leg.mode !== mode)
        shortfalls.add(`I found no way of ${MODE_NAMES[mode]} ${way}, so you are ${MODE_NAMES[leg.mode]} there.`);
    }
    return { current_city: `from ${from} to ${to}`, transportation: leg?.text };
  }

  for (const { city, nights, arrival, lodging } of stops) {
    const listed = yield* search<Restaurant>('RESTAURANT_SEARCH', { city });
    const sights = (yield* search<Attraction>('ATTRACTION_SEARCH', { city })).filter(
      (sight) => !sight.name.includes(';') && !isTaken(sight),
    );
    untasted = untasted.filter((cuisine) => !listed.some((place) => isTaken(place) && serves(place, cuisine)));
    let restaurants = listed.filter(
      (place) => !isTaken(place) && !avoidedCuisines.some((cuisine) => serves(place, cuisine)),
    );
    const nextMeal = (meal: Field): string => {
      if (isEdited(meal)) return '-';
      const novelty = (restaurant: Restaurant): number =>
        untasted.filter((cuisine) => serves(restaurant, cuisine)).length;
      const [best] = restaurants.sort((a, b) => novelty(b) - novelty(a) || a.averageCost - b.averageCost);
      if (!best) {
        shortfalls.add(`I found too few restaurants in ${city}, so some meals are empty.`);
        return '-';
      }
      restaurants = restaurants.filter(({ name }) => name !== best.name);
      untasted = untasted.filter((cuisine) => !serves(best, cuisine));
      cost += best.averageCost * people;
      return placeText(best);
    };
    const nextNight = (): string => {
      if (lodging && !isEdited('accommodation')) cost += nightCost(lodging, people);
      return placeText(lodging);
    };

    if (!lodging) shortfalls.add(`I found no lodging in ${city} that fits your wishes, so those lines are empty.`);
    else if (lodging.minimumNights > nights)
      shortfalls.add(`${lodging.name} asks for ${lodging.minimumNights} nights, but nothing else in ${city} fits.`);
    days.push({ ...travel(arrival, city), dinner: nextMeal('dinner'), accommodation: nextNight() });
    for (let night = 1; night < nights; night++) {
      const meals = Object.fromEntries(MEALS.map((meal) => [meal, nextMeal(meal)]));
      const sight = sights.shift();
      if (!sight) shortfalls.add(`I found too few attractions in ${city} for every day.`);
      days.push({
        current_city: city,
        ...meals,
        attraction: sight && `${placeText(sight)};`,
        accommodation: nextNight(),
      });
    }
    from = city;
  }
  days.push(travel(homeward, trip.origin));

  for (const cuisine of untasted) shortfalls.add(`I could not fit in any ${cuisine} restaurant.`);
  if (cityCount && cityCount !== stops.length)
    shortfalls.add(`I cannot fit ${cityCount} cities into this trip to ${trip.destination}: it has ${stops.length}.`);
  return { text: formatPlan(days), cost, shortfalls: [...shortfalls] };
}
