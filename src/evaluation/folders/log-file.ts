import { basename } from 'node:path';
import { readBytes } from '../../files/text-file.ts';
import { LOG_FORMAT, LOG_VERSION, type SessionEvent } from '../../gym/runtime/events.ts';
import type { SessionLog } from '../rounds/rounds.ts';

const LARGEST_LOG = 400 * 2 ** 20;

/** JSON Lines, or one JSON list. A last line that was cut off, even inside a character, is left out. */
export function readRecords(path: string): unknown[] {
  const text = readBytes(path, { mostBytes: LARGEST_LOG }).toString().trim();
  const lines = text.startsWith('[') ? [text] : text.split('\n');
  return lines.flatMap((line, at) => {
    try {
      return line.trim() === '' ? [] : JSON.parse(line);
    } catch {
      if (at > 0 && at === lines.length - 1) return [];
      throw new Error(`Line ${at + 1} of ${basename(path)} is not JSON.`);
    }
  });
}

type Unchecked = Partial<SessionEvent> | null | undefined;

export const isOurLog = ([first]: unknown[]): boolean => (first as { format?: unknown })?.format === LOG_FORMAT;

/** Passes over records of a kind that a later release may add, but not over a gap. */
export function ourEvents(records: unknown[]): SessionLog {
  const { version } = records[0] as SessionLog[0];
  if (version !== LOG_VERSION) throw new Error(`The log has version ${version}. Upgrade collabskill to read it.`);
  const numbered = (records as Unchecked[]).filter((record) => record?.index !== undefined) as SessionEvent[];
  const gap = numbered.findIndex(({ index }, position) => index !== position);
  if (gap >= 0) throw new Error(`Event ${gap} is missing from the log.`);
  return numbered.filter(({ type }) =>
    ['start', 'act', 'activity', 'nudge', 'end'].includes(type),
  ) as unknown as SessionLog;
}
