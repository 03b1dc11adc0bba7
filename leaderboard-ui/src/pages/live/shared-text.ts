import type { EnvironmentAction } from '../../../../src/gym/runtime/action.ts';
import { type Connection, EDIT, type Version } from './connection.ts';

/** A text that both members change, such as the editor's or a file's. `Draft` and `Versions` work on any. */
export interface SharedText {
  /** Tells its kept draft from those of the session's other texts. */
  name: string;
  /** Oldest first, and never empty. The last is the text as it stands. */
  versions(): Version[];
  /** The action that replaces it. */
  write(text: string): EnvironmentAction;
}

export const editorText = (connection: Connection): SharedText => ({
  name: 'editor',
  versions: () => connection.versions,
  write: (text) => ({ type: 'task', name: EDIT, args: { text } }),
});
