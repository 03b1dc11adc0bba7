import { readKept, writeKept } from '../../../leaderboard-ui/src/kept.ts';
import type { Connection } from '../../../leaderboard-ui/src/pages/live/connection.ts';
import { Draft, type UnsavedWork, unsavedTexts } from '../../../leaderboard-ui/src/pages/live/draft.ts';
import type { SharedText } from '../../../leaderboard-ui/src/pages/live/shared-text.ts';
import { FOLDER_ACTIONS, textOf } from '../../../src/gym/folder/protocol.ts';
import type { SessionEvent } from '../../../src/gym/runtime/events.ts';
import { type FileEntry, fileAt } from '../../../src/gym/runtime/files.ts';
import { folderOf } from './changes.ts';

/** The whole text goes in one action, with room for its escapes. */
export const EDITED_BYTES = 150_000;

const keyOf = ({ keptAs }: Connection): string => `${keptAs} edited files`;

const editedPaths = (connection: Connection): string[] => readKept(keyOf(connection)) ?? [];

const fileText = (connection: Connection, path: string, read: () => string): SharedText => ({
  name: `file ${path}`,
  versions: () => [{ text: read(), event: connection.start }],
  write: (text) => ({
    type: 'task',
    name: FOLDER_ACTIONS.write,
    args: { path, text },
    basedOn: connection.state.revision,
  }),
});

/** What was typed in this browser and never reached the session. */
export const unsavedFiles = (connection: Connection): string[] =>
  editedPaths(connection).flatMap((path) =>
    unsavedTexts(
      connection,
      fileText(connection, path, () => ''),
    ),
  );

/**
 * The drafts of the text files that the person has opened. Each goes on saving while another is shown. An event names a
 * file only by its hash, so the page takes it in once the new text is here: a draft is never behind the session.
 */
export class OpenTexts implements UnsavedWork {
  readonly #connection: Connection;
  readonly #onChange: () => void;
  readonly #followed = new Set<string>();
  readonly #drafts = new Map<string, Draft>();
  /** By hash. Undefined for a file that is no text. */
  readonly #texts = new Map<string, string | undefined>();
  readonly #restored: Promise<unknown>;

  constructor(connection: Connection, onChange: () => void) {
    this.#connection = connection;
    this.#onChange = onChange;
    connection.beforeEvent = (event) => this.#prepareFor(event);
    this.#restored = Promise.allSettled(editedPaths(connection).map((path) => this.open(path)));
  }

  get isSaved(): boolean {
    return this.unsaved.length === 0;
  }

  get clash(): Draft['clash'] {
    return [...this.#drafts.values()].find(({ clash }) => clash)?.clash;
  }

  get refusal(): string | undefined {
    return [...this.#drafts.values()].find(({ isSaved, refusal }) => refusal && !isSaved)?.refusal;
  }

  get unsaved(): [path: string, draft: Draft][] {
    return [...this.#drafts].filter(([, { isSaved }]) => !isSaved);
  }

  async save(): Promise<void> {
    await this.#restored;
    await Promise.all([...this.#drafts.values()].map((draft) => draft.save()));
  }

  async open(path: string): Promise<true> {
    this.#followed.add(path);
    for (let entry = this.#entryOf(path); this.#isMissing(entry); entry = this.#entryOf(path))
      await this.#load(entry as FileEntry);
    if (!this.#drafts.has(path)) {
      const shared = fileText(this.#connection, path, () => this.#textAt(path) ?? '');
      this.#drafts.set(path, new Draft(this.#connection, shared, () => queueMicrotask(this.#onChange)));
    }
    return true;
  }

  /** None until it is open, or if the file is no text that can be edited and nothing typed is waiting. */
  draftOf(path: string): Draft | undefined {
    const draft = this.#drafts.get(path);
    return draft && (!draft.isSaved || this.#textAt(path) !== undefined) ? draft : undefined;
  }

  type(path: string, text: string): void {
    const edited = editedPaths(this.#connection);
    if (!edited.includes(path)) writeKept(keyOf(this.#connection), [...edited, path]);
    this.#drafts.get(path)?.type(text);
  }

  #entryOf(path: string): FileEntry | undefined {
    return fileAt(folderOf(this.#connection).files, path);
  }

  #textAt(path: string): string | undefined {
    return this.#texts.get(this.#entryOf(path)?.hash ?? '');
  }

  #isMissing(entry: FileEntry | null | undefined): boolean {
    return Boolean(entry && entry.size <= EDITED_BYTES && !this.#texts.has(entry.hash));
  }

  async #load({ hash }: FileEntry): Promise<void> {
    const blob = await this.#connection.client.download(hash);
    this.#texts.set(hash, textOf(new Uint8Array(await blob.arrayBuffer())));
  }

  #prepareFor({ patch }: SessionEvent): Promise<unknown> | undefined {
    const changed = Object.entries(patch.shared?.entries?.files ?? {}) as [string, FileEntry | null][];
    const missing = changed.filter(([path, entry]) => this.#followed.has(path) && this.#isMissing(entry));
    return missing.length > 0 ? Promise.all(missing.map(([, entry]) => this.#load(entry as FileEntry))) : undefined;
  }
}
