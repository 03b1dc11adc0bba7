import { sha256 } from '../../core/hash.ts';
import type { Episode } from './episode.ts';

/**
 * Equal for two episodes with the same content, whatever their ids, key order or spelling of "absent".
 *
 * Digests are stored, so an existing episode's must never change. The list below is therefore fixed. Any other field
 * is hashed by name, and only if it has a value: a new field needs no change here, but must have no default.
 */
export function digestOf(episode: Episode): string {
  // `solo` adds nothing, since it is true exactly when there is no worker.
  const {
    id: _id,
    solo: _solo,
    agent,
    worker,
    task,
    score,
    occupation,
    sector,
    completedAt,
    effort,
    metadata,
    ...others
  } = episode;
  const content = [agent, worker, task, score, occupation, sector, completedAt, canonical(effort), canonical(metadata)];
  const given = Object.entries(others).filter(([, value]) => value != null);
  if (given.length > 0) content.push(canonical(Object.fromEntries(given)));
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

export const CONTENT_ID_PREFIX = 'row-';

/**
 * Makes ids for episodes that have none, from their content and how often it has occurred.
 * Identical rows then each count, while importing a file again adds only its new rows.
 */
export function contentIds(): (episode: Episode) => string {
  const occurrences = new Map<string, number>();
  return (episode) => {
    const digest = digestOf(episode);
    const occurrence = (occurrences.get(digest) ?? 0) + 1;
    occurrences.set(digest, occurrence);
    return `${CONTENT_ID_PREFIX}${digest}-${occurrence}`;
  };
}
