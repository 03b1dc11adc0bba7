import { DAY } from '../../src/core/time.ts';

/** All that the opening message gives away. */
export interface TripRequest {
  days: number;
  origin: string;
  destination: string;
  firstDate: string;
}

/** `day` counts from 0. */
export const dateOf = ({ firstDate }: Pick<TripRequest, 'firstDate'>, day: number): string =>
  new Date(Date.parse(firstDate) + day * DAY).toISOString().slice(0, 10);

export const formatRequest = ({ days, origin, destination, firstDate }: TripRequest): string =>
  `Help me plan a ${days}-day trip from ${origin} to ${destination} starting on ${firstDate}.`;

/** The names are bounded, or a long message would take time as the cube of its length. */
export function parseRequest(text: string): TripRequest | undefined {
  const [, days, origin, destination, firstDate] =
    /(\d{1,2})-day trip from (.{1,100}?) to (.{1,100}?) starting on (\d{4}-\d\d-\d\d)/i.exec(text) ?? [];
  return days ? { days: Number(days), origin, destination, firstDate } : undefined;
}
