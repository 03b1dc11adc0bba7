// Checked by `npm run typecheck`, and never run.
import { expectTypeOf } from 'vitest';
import type { Answer, Body, CollabSkillClient, Query, SeatClient } from '../../src/client/index.ts';

declare const client: CollabSkillClient;
declare const seat: SeatClient;
declare const file: Blob;

const EPISODE = 'GET /api/v1/boards/{board}/episodes/{number}';
const LEADERBOARD = 'GET /api/v1/boards/{board}/leaderboard';
const REGRADE = 'POST /api/v1/boards/{board}/episodes/{number}/regrade';
const main = { board: 'main' };
const first = { board: 'main', number: 1 };

// Methods and paths
await client.call('GET /api/v1/boards');
await client.call('GET /healthz', { query: { ready: true } });
// @ts-expect-error: no such path
await client.call('GET /api/v1/board');
// @ts-expect-error: no such method on this path
await client.call('DELETE /api/v1/boards');

// Path parameters
await client.call(EPISODE, { params: first });
// @ts-expect-error: none given
await client.call(EPISODE);
// @ts-expect-error: one is missing
await client.call(EPISODE, { params: main });
// @ts-expect-error: not a number
await client.call(EPISODE, { params: { board: 'main', number: 'one' } });
// @ts-expect-error: the path has none
await client.call('GET /api/v1/boards', { params: main });

// Queries
await client.call(LEADERBOARD, { params: main, query: { limit: 5, pairs: true, include: ['tasks'], asOf: 12 } });
// @ts-expect-error: no such field
await client.call(LEADERBOARD, { params: main, query: { limits: 5 } });
// @ts-expect-error: no such model
await client.call(LEADERBOARD, { params: main, query: { model: 'elo' } });
// @ts-expect-error: `a` and `b` are required
await client.call('GET /api/v1/boards/{board}/compare', { params: main });
// @ts-expect-error: the route takes no query
await client.call('GET /api/v1/keys', { query: { limit: 5 } });
expectTypeOf<Query<'leaderboard'>['limit']>().toEqualTypeOf<number | undefined>();
expectTypeOf<Query<'leaderboard'>['pairs']>().toEqualTypeOf<boolean | undefined>();
expectTypeOf<Query<'leaderboard'>['from']>().toEqualTypeOf<string | undefined>();
expectTypeOf<Query<'leaderboard'>['asOf']>().toEqualTypeOf<number | string | undefined>();

// Bodies and files
await client.call(REGRADE, { params: first, body: { score: 70, reason: 'A second look.' } });
await client.call('POST /api/v1/task-files', { file });
// @ts-expect-error: the body is missing
await client.call(REGRADE, { params: first });
// @ts-expect-error: the score is not a number
await client.call(REGRADE, { params: first, body: { score: '70', reason: 'A second look.' } });
// @ts-expect-error: the route takes a file, not JSON
await client.call('POST /api/v1/task-files', { body: {} });
// @ts-expect-error: the route takes no file
await client.call('GET /api/v1/tasks', { file });
expectTypeOf<Body<'regradeEpisode'>>().toEqualTypeOf<{ score: number; reason: string }>();

// Answers
expectTypeOf(await client.call('GET /healthz')).toEqualTypeOf<{ status: 'ok' }>();
expectTypeOf(await client.board().findWorker('w17')).toEqualTypeOf<{ pseudonym: string }>();
expectTypeOf(await client.studies.study('pilot').makeOpenLink()).toEqualTypeOf<{ link: string }>();
expectTypeOf(await seat.act('wait', 0)).toEqualTypeOf<{ ok: true } | { ok: false; error: string }>();
expectTypeOf<Answer<typeof LEADERBOARD>['entries'][number]['mu']>().toEqualTypeOf<number>();
expectTypeOf(await client.send('GET /api/v1/boards/{board}/episodes.csv', { params: main })).toEqualTypeOf<Response>();
// @ts-expect-error: CSV cannot be read as JSON
await client.call('GET /api/v1/boards/{board}/episodes.csv', { params: main });
