// Type aliases, not interfaces, because only an alias counts as JSON.

export type Flight = {
  number: string;
  price: number;
  departs: string;
  arrives: string;
  duration: string;
  date: string;
  origin: string;
  destination: string;
  distance: string;
};

export type Lodging = {
  name: string;
  price: number;
  roomType: string;
  houseRules: string;
  minimumNights: number;
  maximumOccupancy: number;
  rating: number;
  city: string;
};

export type Restaurant = { name: string; averageCost: number; cuisines: string; rating: number; city: string };

export type Attraction = {
  name: string;
  latitude: string;
  longitude: string;
  address: string;
  phone: string;
  website: string;
  city: string;
};

/** `km` is null where the table knows no way, or none within a day. */
export type Road = { origin: string; destination: string; duration: string; km: number | null };

export type City = { name: string; state: string };

export type GroundMode = 'self-driving' | 'taxi';

const VEHICLES = { 'self-driving': { perKm: 0.05, seats: 5 }, taxi: { perKm: 1, seats: 4 } };

export const vehicleFare = (km: number, mode: GroundMode): number => Math.floor(km * VEHICLES[mode].perKm);

export const groundCost = (km: number, mode: GroundMode, people: number): number =>
  vehicleFare(km, mode) * Math.ceil(people / VEHICLES[mode].seats);

export const nightCost = ({ price, maximumOccupancy }: Lodging, people: number): number =>
  price * Math.ceil(people / maximumOccupancy);
