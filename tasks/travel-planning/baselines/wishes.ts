import type { HOUSE_RULES, Needs } from '../data/cases.ts';
import type { GroundMode } from '../data/rows.ts';

export type Mode = GroundMode | 'flight';
export type HouseRule = (typeof HOUSE_RULES)[number];

/** What the agent has been told so far. */
export type Wishes = {
  people?: number;
  budget?: number;
  isBudgetEach?: boolean;
  cityCount?: number;
  roomType?: Needs['roomType'];
  /** What the lodging must allow. */
  houseRules?: HouseRule[];
  isSmokeFree?: boolean;
  cuisines?: string[];
  avoidedCuisines?: string[];
  mode?: Mode;
  avoidedModes?: Mode[];
};

export const MODE_NAMES: Record<Mode, string> = { flight: 'flying', 'self-driving': 'driving', taxi: 'going by taxi' };

export const listOf = (items: readonly string[]): string => new Intl.ListFormat('en-GB').format(items);

export const dollars = (amount: number): string => `$${amount.toLocaleString('en-US')}`;

export const totalBudget = ({ budget, isBudgetEach, people = 1 }: Wishes): number | undefined =>
  budget && budget * (isBudgetEach ? people : 1);

const ROOM_NAMES = {
  'entire room': 'a whole place',
  'private room': 'a private room',
  'shared room': 'a shared room',
  'not shared room': 'no shared room',
};

/** Each wish in words, so that the person can see a misreading and correct it. */
export function wishesInWords(wishes: Wishes): string[] {
  const { people, budget, cityCount, roomType, houseRules = [], mode } = wishes;
  return [
    people && (people === 1 ? '1 person' : `${people} people`),
    budget && `a budget of ${dollars(budget)}${wishes.isBudgetEach ? ' each' : ''}`,
    cityCount && (cityCount === 1 ? '1 city' : `${cityCount} cities`),
    roomType && ROOM_NAMES[roomType],
    ...houseRules.map((rule) => `lodging that allows ${rule}`),
    wishes.isSmokeFree && 'lodging that bans smoking',
    ...(wishes.cuisines ?? []).map((cuisine) => `one ${cuisine} meal or more`),
    ...(wishes.avoidedCuisines ?? []).map((cuisine) => `no ${cuisine} restaurant`),
    mode && MODE_NAMES[mode],
    ...(wishes.avoidedModes ?? []).map((avoided) => `no ${MODE_NAMES[avoided]}`),
  ].filter((words) => typeof words === 'string');
}
