import type { Bytes } from '../../src/files/store.ts';
import { Room } from '../../src/gym/folder/mirror.ts';
import {
  FOLDER_ACTIONS,
  type FolderOwnState,
  type FolderState,
  pathFault,
  SHARED_FOLDER,
} from '../../src/gym/folder/protocol.ts';
import type { Environment, Score, ScoreContext } from '../../src/gym/runtime/environment.ts';
import { differences, type FileList } from '../../src/gym/runtime/files.ts';
import type { Details, Subject } from '../../src/gym/runtime/workspace.ts';
import { type FolderTools, folderActions } from './actions.ts';
import { withinLimits } from './saving.ts';
import { scriptedUser } from './scripted-user.ts';

/** A bank's task, as far as its members may know it. The rubric and the check stay behind `grade`. */
export interface FolderCase {
  subject: Subject;
  prompt: string;
  /** What is to be handed in, a line for each file. */
  deliverables: string[];
  /** What only the user knows. */
  userBrief?: string;
  reference: FileList;
  /** A hash of what it is scored by, so that a run notices a change. */
  marking: string;
  readReference(hash: string): Bytes;
  /** Called only for a folder that differs from the reference files. */
  grade(files: FileList, context: ScoreContext): Promise<Score>;
}

export type FolderEnvironment = Environment<FolderCase, FolderState, FolderOwnState>;

const DESCRIPTION = `The team works in a shared folder, which starts with the user's reference files.
The files that the team adds or changes there are its deliverable. Nothing that is only said in the chat is delivered.`;

const EXAMPLE = `READ_FILE(path=visits.csv)
SEND_TEAMMATE_MESSAGE(message=Should the summary count the two cancelled visits?)
RUN_COMMAND(command=grep -vc cancelled visits.csv)
WRITE_FILE(path=summary.md, text=# Visits in May
There were 41, not counting two that were cancelled.)
SEND_TEAMMATE_MESSAGE(message=The summary is in summary.md. Is anything missing?)`;

/** @example const environment = sharedFolder([item], tools); */
export const sharedFolder = (cases: FolderCase[], tools: FolderTools): FolderEnvironment => ({
  name: SHARED_FOLDER,
  title: 'Work in a shared folder',
  version: 1,
  cases,
  editor: 'files',
  note: 'Commands run in a sandbox that has the shared folder and no network.',
  rewriters: [FOLDER_ACTIONS.write, FOLDER_ACTIONS.delete, FOLDER_ACTIONS.run, FOLDER_ACTIONS.restore],
  baselines: { user: scriptedUser },
  present,

  async open(item, { files: store }) {
    if (!store) throw new Error('A shared folder needs a place to keep its files.');
    const { subject, prompt, deliverables, userBrief = '', reference } = item;
    const files = withinLimits(store);
    for (const { hash } of Object.values(reference)) {
      if ((await files.sizeOf(hash)) !== undefined) continue;
      const stored = await files.put(item.readReference(hash));
      if (stored.hash !== hash)
        throw new Error(`A reference file of ${subject.task} has changed since the task was read.`);
    }
    const wanted = deliverables.map((line) => `\n- ${line}`).join('');
    return {
      description: wanted ? `${DESCRIPTION}\nTo deliver:${wanted}` : DESCRIPTION,
      query: prompt,
      hidden: factsIn(userBrief),
      example: EXAMPLE,
      subject,
      shared: { files: reference, commands: [], notices: [] },
      private: { open_file: null },
      files,
      ...folderActions(reference, files, tools),
    };
  },

  score: (item, { files }, context) =>
    differences(item.reference, files).length === 0 ? { status: 'undelivered' } : item.grade(files, context),
});

/** Why these reference files cannot be a shared folder, as a clause. */
export function referenceFault(reference: FileList): string | undefined {
  const room = new Room({});
  for (const [path, { size }] of Object.entries(reference)) {
    try {
      const fault = pathFault(path);
      if (fault) throw new Error(fault);
      room.take(path, size);
    } catch (error) {
      return `its reference file ${path} does not fit, since ${(error as Error).message}`;
    }
  }
  return undefined;
}

/**
 * Each paragraph or list item of a brief. Indented lines belong to the item above. A heading can hold the user's role, or
 * the sense of a list, so it stays as a line that ends in a colon.
 */
const factsIn = (brief: string): string[] =>
  brief
    .replace(/^#{1,6} (.*)$/gm, (_, heading: string) => `\n${heading.trim().replace(/[.:]$/, '')}:\n`)
    .split(/\n\s*\n|(?:^|\n)(?:[-*+]|\d{1,3}[.)]) /)
    .map((fact) =>
      fact
        .replace(/^(?:[-*+]|\d{1,3}[.)]) /, '')
        .replace(/\s+/g, ' ')
        .trim(),
    )
    .filter(Boolean);

const [FILES_SHOWN, COMMANDS_SHOWN, NOTICES_SHOWN] = [200, 3, 10];

function present({ files, commands, notices, open_file: open }: Partial<FolderState & FolderOwnState>): Details {
  const heading = open && `${open.path}${open.pages > 1 ? `, page ${open.page} of ${open.pages}` : ''}`;
  const parts = {
    files: files && listing(files),
    commands: commands
      ?.slice(-COMMANDS_SHOWN)
      .map(({ by, command, exitCode, output }) => `${by} ran: ${command}\n${output}\n[exit code ${exitCode}]`)
      .join('\n\n'),
    notices: notices
      ?.slice(-NOTICES_SHOWN)
      .map(({ text }) => text)
      .join('\n'),
    open_file: open ? `${heading}:\n${open.text}` : open === null ? '' : undefined,
  };
  return Object.fromEntries(Object.entries(parts).filter(([, text]) => text !== undefined));
}

/** The version tells a reader that a file has changed, even if its size has not. */
function listing(files: FileList): string {
  const depth = (path: string): number => path.split('/').length;
  const paths = Object.keys(files)
    .sort()
    .sort((a, b) => depth(a) - depth(b));
  const lines = paths
    .slice(0, FILES_SHOWN)
    .map((path) => `${path} (${files[path].size} bytes, version ${files[path].hash.slice(0, 6)})`);
  if (paths.length > FILES_SHOWN) lines.push(`… and ${paths.length - FILES_SHOWN} more, which a command can list.`);
  return lines.join('\n') || '(empty)';
}
