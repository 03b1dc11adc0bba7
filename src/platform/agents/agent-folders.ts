import { mkdtemp, readdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UntrustedFolder } from '../sandbox/untrusted-folder.ts';

/** Short, since the folder holds a socket, whose whole path may have only some 100 bytes. */
const prefixOf = (session?: string): string => `collabskill-agent-${session ? `${session.slice(0, 12)}-` : ''}`;

/** A private folder for one start of an agent. It is named for its live session, if it has one. */
export const makeAgentFolder = (session?: string): Promise<string> => mkdtemp(join(tmpdir(), prefixOf(session)));

/** A server that is killed leaves its agents' folders behind, and they hold a person's files and chat. */
export async function removeAgentFolders(session: string): Promise<void> {
  for (const name of await readdir(tmpdir()))
    if (name.startsWith(prefixOf(session))) await new UntrustedFolder(join(tmpdir(), name)).dispose();
}
