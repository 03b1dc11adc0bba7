import type { Connection } from '../../../leaderboard-ui/src/pages/live/connection.ts';
import { FOLDER_ACTIONS, type FolderState } from '../../../src/gym/folder/protocol.ts';
import type { FileDifference, FileEntry, FileList } from '../../../src/gym/runtime/files.ts';
import { isHandOff } from '../../../src/gym/runtime/hand-off.ts';

/** Saves as the person types, or as an agent works, count as one change until they pause this long. */
const PAUSE_MS = 60_000;

/** What one member did to one file. */
export interface Change extends FileDifference {
  /** The index of its first event. */
  id: number;
  at: number;
  member: string;
  /** From 1. */
  round: number;
}

export const folderOf = ({ state }: Connection): FolderState => state.shared as FolderState;

export const firstFiles = ({ start }: Connection): FileList => (start.shared as FolderState).files;

export const verbOf = ({ before, after }: FileDifference): string =>
  !before ? 'added' : after ? 'changed' : 'deleted';

/** Oldest first, with the number of the round that is under way. */
export function changesOf(connection: Connection): { changes: Change[]; round: number } {
  const files = new Map<string, FileEntry | undefined>(Object.entries(firstFiles(connection)));
  const [changes, latest] = [[] as Change[], new Map<string, Change | undefined>()];
  let round = 1;
  for (const event of connection.events) {
    if (isHandOff(event, connection.start.team)) round++;
    if (event.type !== 'act') continue;
    const { index: id, at, member, patch, action } = event;
    const isOngoing = member !== 'user' || (action.type === 'task' && action.name === FOLDER_ACTIONS.write);
    for (const [path, entry] of Object.entries(patch.shared?.entries?.files ?? {})) {
      const [last, after] = [latest.get(path), (entry as FileEntry | null) ?? undefined];
      if (isOngoing && last?.member === member && last.round === round && at - last.at < PAUSE_MS)
        Object.assign(last, { after, at });
      else {
        const change = { id, at, member, round, path, before: files.get(path), after };
        latest.set(path, isOngoing ? change : undefined);
        changes.push(change);
      }
      files.set(path, after);
    }
  }
  return { changes: changes.filter(({ before, after }) => before?.hash !== after?.hash), round };
}
