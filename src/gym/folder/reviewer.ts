import { differences, type FileList, isFileList } from '../runtime/files.ts';
import type { Notification, Seat } from '../runtime/member.ts';
import { FOLDER_ACTIONS, type FolderOwnState, type FolderState } from './protocol.ts';

/** How many changed files a user opens at one look, and how many it keeps in mind. Each read costs a step. */
const MOST_FILES = 5;

export const hasFolder = ({ briefing, view }: Pick<Seat, 'briefing' | 'view'>): boolean =>
  isFileList(view().shared[briefing.editor]);

/** Follows a shared folder for a simulated user, who looks at the work when it is addressed and not at every save. */
export class Reviewer {
  readonly #seat: Seat;
  /** The reference files. */
  readonly #first: FileList;
  /** By path, in the order of reading. */
  readonly #read = new Map<string, { hash: string; text: string }>();

  constructor(seat: Seat) {
    this.#seat = seat;
    this.#first = ((seat.initial ?? seat.view().shared) as FolderState).files;
  }

  /** Whether a teammate has written to it or asked its leave, or everyone is waiting. */
  isAddressed({ events }: Notification): boolean {
    return events.some(
      (event) =>
        event.type === 'nudge' ||
        (event.type === 'act' &&
          event.member !== this.#seat.briefing.name &&
          !event.error &&
          ['message', 'request'].includes(event.action.type)),
    );
  }

  /** The paths of the files that the team has added or changed. */
  get delivered(): string[] {
    const { files } = this.#seat.view().shared as FolderState;
    return differences(this.#first, files).flatMap(({ path, after }) => (after ? path : []));
  }

  /** Reads the delivered files that are new to it. Resolves to the present text of those that it has in mind, by path. */
  async look(): Promise<[path: string, text: string][]> {
    const { view, submit } = this.#seat;
    const { files } = view().shared as FolderState;
    const isCurrent = (path: string): boolean => this.#read.get(path)?.hash === files[path].hash;
    const delivered = this.#byInterest(this.delivered).slice(0, MOST_FILES);
    for (const path of delivered.filter((path) => !isCurrent(path))) {
      // The last steps are kept for its answer.
      if (view().stepsLeft <= 2) break;
      const { ok } = await submit({ type: 'task', name: FOLDER_ACTIONS.read, args: { path } });
      const { open_file: open } = view().private as FolderOwnState;
      if (!ok || !open) continue;
      const text = open.pages > 1 ? `${open.text}\n[Only the first of ${open.pages} pages is shown.]` : open.text;
      this.#read.set(path, { hash: files[path].hash, text });
    }
    return delivered.filter(isCurrent).map((path) => [path, this.#read.get(path)?.text ?? '']);
  }

  /** First the files that the chat names, the latest first, and then those nearest the top of the folder. */
  #byInterest(paths: string[]): string[] {
    const { chat } = this.#seat.view();
    const named = new Map(paths.map((path) => [path, chat.findLastIndex(({ text }) => text.includes(path))]));
    const depth = (path: string): number => path.split('/').length;
    return paths.toSorted((a, b) => Number(named.get(b)) - Number(named.get(a)) || depth(a) - depth(b));
  }
}
