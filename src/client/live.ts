export type { Invitation, LiveCatalog, LiveSession, NewLiveSession } from '../live/schema.ts';
export type { LiveClient } from './live-client.ts';
export { SeatClient, type SeatMessage } from './seat-client.ts';
export { takeSeat } from './take-seat.ts';
