import { sha256 } from '../../core/hash.ts';
import type { Episode } from './episode.ts';

/**
 * Equal for two episodes with the same content, whatever their ids, key order or spelling of
 * "absent". Digests are stored, so the result for an existing episode must never change.
 */
export function digestOf(episode: Episode): string {
  const { agent, worker, task, score, occupation, sector, completedAt, effort, metadata } = episode;
  const content = [agent, worker, task, score, occupation, sector, completedAt, canonical(effort), canonical(metadata)];
  return sha256(JSON.stringify(content)).slice(0, 32);
}

function canonical(object: object | null | undefined): string | undefined {
  const json = object ? JSON.stringify(object, sortKeys) : '{}';
  return json === '{}' ? undefined : json;
}

function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Names id-less episodes by content and occurrence, so real repeats count and a second import adds only new rows. */
export function contentIds(): (episode: Episode) => string {
  const occurrences = new Map<string, number>();
  return (episode) => {
    const digest = digestOf(episode);
    const occurrence = (occurrences.get(digest) ?? 0) + 1;
    occurrences.set(digest, occurrence);
    return `row-${digest}-${occurrence}`;
  };
}
