import { setTimeout } from 'node:timers/promises';
import { CollabSkillClient } from '../../src/client/index.ts';
import { openLocalClient } from '../../src/platform/local-client.ts';
import type { Shape } from '../synthetic-board.ts';
import { type SyntheticEpisode, syntheticEpisodes } from './episodes.ts';

export const BATCH = 10_000;

type BoardSize = Omit<Shape, 'episodes'>;

export function* batchesOf(size: BoardSize, episodes: number): Generator<(SyntheticEpisode & { id: string })[]> {
  const episodeAt = syntheticEpisodes({ ...size, episodes });
  for (let start = 0; start < episodes; start += BATCH)
    yield Array.from({ length: Math.min(BATCH, episodes - start) }, (_, index) => ({
      id: `e${start + index}`,
      ...episodeAt(start + index),
    }));
}

/** Posts synthetic episodes to `main`, and returns an operator key. */
export async function fill(
  db: string,
  size: BoardSize,
  episodes: number,
  moreFields = (_episode: SyntheticEpisode): object => ({}),
): Promise<string> {
  const { client, close } = await openLocalClient(db);
  for (const batch of batchesOf(size, episodes))
    await client.board().post(batch.map((episode) => ({ ...episode, ...moreFields(episode) })));
  const { key } = await client.createKey({ role: 'operator' });
  await close();
  return key;
}

/** Resolves once the server has a full fit of everything on `main`. */
export async function untilSettled(url: string): Promise<void> {
  const board = new CollabSkillClient({ url }).board();
  while (!(await board.leaderboard()).settled) await setTimeout(100);
}
