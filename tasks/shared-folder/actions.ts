import { buffer } from 'node:stream/consumers';
import pLimit, { type LimitFunction } from 'p-limit';
import { type Disk, WorkingCopy } from '../../src/gym/folder/mirror.ts';
import {
  FOLDER_ACTIONS,
  type FolderOwnState,
  type FolderState,
  pathFault,
  textOf,
} from '../../src/gym/folder/protocol.ts';
import { differences, type FileList, fileAt, type SessionBytes } from '../../src/gym/runtime/files.ts';
import type { CommandResult, Sandbox } from '../../src/gym/runtime/sandbox.ts';
import { type ActionContext, type Changes, defineAction, type Workspace } from '../../src/gym/runtime/workspace.ts';
import { cannotSave, existing, Saving } from './saving.ts';

const PAGE_CHARACTERS = 20_000;
/** For each of a command's two streams. */
const OUTPUT_BYTES = 6_000;

/** The folder's only access to other processes. */
export interface FolderTools {
  sandbox: Pick<Sandbox, 'run'>;
  /** A new, empty directory for commands to work in. */
  createDisk(): Promise<Disk & { path: string; dispose(): Promise<void> }>;
  /** A document as a model should read it, or else why it cannot be read. */
  readDocument(name: string, bytes: Uint8Array, signal: AbortSignal): Promise<string>;
}

/** What the folder keeps for one member, outside the state. */
interface Desk {
  /** By path, the version that it last read or wrote. After a restart these are the first versions again, which is safe. */
  known: Map<string, string | undefined>;
  oneCommand: LimitFunction;
  /** Its own, so that a command's changes are told from a teammate's. */
  directory?: { disk: Awaited<ReturnType<FolderTools['createDisk']>>; copy: WorkingCopy };
}

type Actions = Pick<Workspace<FolderState, FolderOwnState>, 'sharedActions' | 'privateActions' | 'close'>;
type Context = ActionContext<FolderState>;

const plainPath = (path: string): string => path.replace(/^(\.\/|\/work\/)/, '');

export function folderActions(first: FileList, bytes: SessionBytes, tools: FolderTools): Actions {
  const desks = new Map<string, Desk>();
  function deskOf(member: string): Desk {
    const desk = desks.get(member) ?? {
      known: new Map(Object.entries(first).map(([path, { hash }]) => [path, hash])),
      oneCommand: pLimit(1),
    };
    desks.set(member, desk);
    return desk;
  }
  const beginSaving = async ({ takeTurn, member }: Context): Promise<Saving> =>
    new Saving((await takeTurn()).files, bytes, member);

  async function read(
    path: string,
    page: number,
    context: ActionContext<FolderOwnState>,
  ): Promise<Changes<FolderOwnState>> {
    const { hash } = existing((context.shared as FolderState).files, path);
    const content = await buffer(bytes.read(hash));
    const text = textOf(content) ?? (await tools.readDocument(path, content, context.signal));
    const pages = Math.max(1, Math.ceil(text.length / PAGE_CHARACTERS));
    if (!Number.isInteger(page) || page < 1 || page > pages) throw new Error(`${path} has pages 1 to ${pages}.`);
    deskOf(context.member).known.set(path, hash);
    const shown = text.slice((page - 1) * PAGE_CHARACTERS, page * PAGE_CHARACTERS);
    return { set: { open_file: { path, page, pages, text: shown } } };
  }

  /** Its author can try again, so a clash is refused. Without `text`, it deletes the file. */
  async function write(path: string, text: string | undefined, context: Context): Promise<Changes<FolderState>> {
    const fault = pathFault(path);
    if (fault) throw cannotSave(path, fault);
    const { known } = deskOf(context.member);
    const saving = await beginSaving(context);
    const hash = text === undefined ? undefined : (await bytes.put([Buffer.from(text)])).hash;
    const seen = context.seen() as FolderState | undefined;
    const clash = await saving.save({ path, hash, base: seen ? fileAt(seen.files, path)?.hash : known.get(path) });
    if (clash) throw new Error(`${clash} Read that file, then try again.`);
    known.set(path, hash);
    return saving.changes;
  }

  async function run(command: string, context: Context): Promise<Changes<FolderState>> {
    const { member, signal, current } = context;
    const desk = deskOf(member);
    signal.throwIfAborted();
    if (!desk.directory) {
      const disk = await tools.createDisk();
      desk.directory = { disk, copy: new WorkingCopy(disk, bytes) };
    }
    const { disk, copy } = desk.directory;
    await copy.update(current().files);
    const options = { folder: disk.path, outputBytes: OUTPUT_BYTES, signal };
    const result = await tools.sandbox.run(['bash', '-c', command], options);

    const { changes, leftOut } = await copy.snapshot(current().files);
    const saving = await beginSaving(context);
    await saving.saveAll(changes, leftOut);
    copy.markSaved(changes);
    for (const { path, hash, base } of changes) if (desk.known.get(path) === base) desk.known.set(path, hash);
    const { entries, append } = saving.changes;
    const commands = [{ by: member, command, exitCode: result.code, output: outputOf(result) }];
    return { entries, append: { ...append, commands } };
  }

  return {
    privateActions: {
      [FOLDER_ACTIONS.read]: defineAction({
        description:
          'Read a file, or its first page if it is long. Word, Excel, PowerPoint and PDF files come as text.',
        parameters: { path: 'text' },
        run: ({ path }, context) => read(plainPath(path), 1, context),
      }),
      [FOLDER_ACTIONS.readPage]: defineAction({
        description: 'Read a later page of a long file.',
        parameters: { path: 'text', page: 'number' },
        run: ({ path, page }, context) => read(plainPath(path), page, context),
      }),
    },
    sharedActions: {
      [FOLDER_ACTIONS.write]: defineAction({
        description: 'Create a text file, or replace its whole text.',
        parameters: { path: 'text', text: 'verbatim' },
        run: ({ path, text }, context) => write(plainPath(path), text, context),
      }),
      [FOLDER_ACTIONS.delete]: defineAction({
        description: 'Delete a file.',
        parameters: { path: 'text' },
        run({ path }, context) {
          existing(context.state.files, plainPath(path));
          return write(plainPath(path), undefined, context);
        },
      }),
      [FOLDER_ACTIONS.run]: defineAction({
        description: 'Run a bash command in the folder, with no network. The files that it changes are saved.',
        parameters: { command: 'verbatim' },
        run: ({ command }, context) => deskOf(context.member).oneCommand(run, command, context),
      }),
      [FOLDER_ACTIONS.restore]: defineAction({
        description:
          'Put all files back as a round left them. Each message or answer from the user ends a round. Round 0 is the start.',
        parameters: { round: 'number' },
        async run({ round }, { afterRound, takeTurn }: Context) {
          const wanted = afterRound(round)?.files as FileList | undefined;
          if (!wanted) throw new Error(`Round ${round} has not ended.`);
          const paths = differences((await takeTurn()).files, wanted).map(({ path }) => path);
          return { entries: { files: Object.fromEntries(paths.map((path) => [path, fileAt(wanted, path) ?? null])) } };
        },
      }),
      [FOLDER_ACTIONS.save]: defineAction({
        description:
          'Save uploaded files by their hashes. An empty hash deletes, and a base is the version that was changed.',
        parameters: { paths: 'list', hashes: 'list', bases: 'list', left_out: 'list', reasons: 'list' },
        unlisted: true,
        async run({ paths, hashes, bases, left_out: leftOut, reasons }, context: Context) {
          if (hashes.length !== paths.length || bases.length !== paths.length || reasons.length !== leftOut.length)
            throw new Error('Give a hash and a base for each path, and a reason for each file left out.');
          const saving = await beginSaving(context);
          await saving.saveAll(
            paths.map((path, at) => ({ path, hash: hashes[at] || undefined, base: bases[at] || undefined })),
            leftOut.map((path, at) => ({ path, reason: reasons[at] })),
          );
          return saving.changes;
        },
      }),
    },
    async close() {
      for (const desk of desks.values()) await desk.oneCommand(() => desk.directory?.disk.dispose());
    },
  };
}

const outputOf = ({ stdout, stderr, passed }: CommandResult): string =>
  [stdout.trimEnd(), stderr.trimEnd(), passed && `The command was stopped: ${passed.reason}.`]
    .filter(Boolean)
    .join('\n');
