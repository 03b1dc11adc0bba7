import type { FolderNotice } from '../folder/protocol.ts';
import type { ChatLine } from '../runtime/events.ts';
import { type FileList, fileAt } from '../runtime/files.ts';
import type { Briefing } from '../runtime/member.ts';

const FILES_LISTED = 50;

const PLACE = 'Your working directory is the shared folder. There is no network.';
const TOGETHER =
  'When you end your turn the user reads your last message, looks at the files and replies, so end it whenever you have a question or something to show.';
const ALONE = 'Nobody can answer questions. The work is handed in when you end your turn.';
const BEGUN = 'The folder holds any work that has been done so far. Carry on from there.';

export interface News {
  /** The agent has just been started, and knows nothing. */
  isFirst: boolean;
  /** Something has been said since the request, perhaps to an earlier start of the agent. */
  hasBegun: boolean;
  lines: readonly ChatLine[];
  /** The paths that others have changed since the agent was last told, and the files as they now are. */
  changed: readonly string[];
  files: FileList;
  /** What became of files that the agent saved. */
  notices: readonly FolderNotice[];
}

export const hasUser = ({ team }: Briefing): boolean => team.some(({ kind }) => kind === 'user');

/** A lone message from the user is passed on as it is, as if they had typed it to the agent. */
export function promptOf(briefing: Briefing, { isFirst, hasBegun, lines, changed, files, notices }: News): string {
  const speaker = ({ from }: ChatLine): string =>
    lines.length === 1 ? '' : from === briefing.name ? 'You wrote earlier:\n' : `${from} wrote:\n`;
  // An agent would take a prompt that starts with a slash for one of its own commands.
  const said = lines.map((line) => speaker(line) + line.text.replace(/^\s*\//, 'Message: /'));
  return [
    isFirst && `${briefing.description}\n${PLACE} ${hasUser(briefing) ? TOGETHER : ALONE}`,
    isFirst && hasBegun && BEGUN,
    ...(said.length > 0 ? said : ['You were paused. Please carry on.']),
    listOf(
      'Meanwhile, others have changed these files in the folder:',
      changed.map((path) => (fileAt(files, path) ? path : `${path} (deleted)`)),
    ),
    listOf(
      'When your files were shared:',
      notices.map(({ text }) => text),
    ),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function listOf(heading: string, items: string[]): string {
  const listed = items.slice(0, FILES_LISTED);
  if (items.length > FILES_LISTED) listed.push(`and ${items.length - FILES_LISTED} more`);
  return items.length === 0 ? '' : [heading, ...listed].join('\n- ');
}
