export type { BoardClient } from './board-client.ts';
export { CollabSkillClient } from './client.ts';
export type { Answer, Body, Endpoint, Query } from './endpoints.ts';
export type { LiveClient } from './live-client.ts';
export { SeatClient, type SeatMessage } from './seat-client.ts';
export { takeSeat } from './take-seat.ts';
export { ApiError, type ClientOptions } from './transport.ts';
export type * from './types.ts';
