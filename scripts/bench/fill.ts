import { openLocalClient } from '../../src/platform/local-client.ts';
import { type Shape, syntheticEpisodes } from './episodes.ts';

const BATCH = 10_000;

/** Posts synthetic episodes to `main`, and returns an operator key. */
export async function fill(db: string, shape: Shape, episodes: number): Promise<string> {
  const { client, close } = await openLocalClient(db);
  const next = syntheticEpisodes(shape);
  for (let start = 0; start < episodes; start += BATCH) {
    await client.board().post(Array.from({ length: BATCH }, (_, index) => ({ id: `e${start + index}`, ...next() })));
  }
  const { key } = await client.createKey({ role: 'operator' });
  await close();
  return key;
}
