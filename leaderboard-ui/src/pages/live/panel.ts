import type { ComponentType } from 'preact';
import type { EnvironmentAction } from '../../../../src/gym/runtime/action.ts';
import type { SeatSummary } from '../../../../src/live/schema.ts';
import type { Connection } from './connection.ts';

export interface PanelProps {
  connection: Connection;
  /** Writes at the editor's cursor, or over what `placeholder` matches in the cursor's line. */
  insert(text: string, placeholder?: RegExp): void;
  /** Sends what has been typed in the editor, so that an action which reads it sees all of it. */
  save(): Promise<void>;
}

/** Such as `['ran', 'running', 'a cell']`. */
export type Phrase = [done: string, underWay: string, object: string];

/** How the chat describes each action, by its name. */
export type Phrases = Record<string, (args: EnvironmentAction['args']) => Phrase>;

/** An environment's part of the workspace: the default export of `tasks/NAME/panel.tsx`. */
export interface Panel {
  title: string;
  /** Default: the name of the editor's component, in words. */
  editorTitle?: string;
  Content: ComponentType<PanelProps>;
  phrases?: Phrases;
  /** The editor's text as it is previewed, shown at the end and downloaded. Default: unchanged. */
  forReading?(text: string, connection: Connection): string;
  /** Gets the widest column, and does its own scrolling. */
  isMain?: boolean;
}

export interface WorkspaceProps {
  connection: Connection;
  seat: SeatSummary;
}

/** An environment whose deliverable is files has no one editor, so it fills a `WorkspaceFrame` itself. */
export interface FilesPanel {
  Workspace: ComponentType<WorkspaceProps>;
  /** Shown once the session is over. */
  Delivered: ComponentType<{ connection: Connection }>;
  /** What was typed in this browser and never reached the session. */
  unsavedTexts(connection: Connection): string[];
}
