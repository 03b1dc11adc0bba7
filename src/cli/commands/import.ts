import { dirname } from 'node:path';
import { type Command, Option } from 'commander';
import type { EpisodeFile } from '../../board/episodes/files/read-episodes.ts';
import type { BoardClient } from '../../client/index.ts';
import { badRows, type Outcome, Upload } from '../../importing/upload.ts';
import { type BoardOptions, boardCommand, withBoard } from '../connect.ts';
import { type FileOptions, handleProblems, loadEpisodes, withFileOptions } from '../episode-file.ts';
import { NamedEvidence } from '../import-evidence.ts';
import { count, progress, report, tell } from '../output.ts';

interface Options extends BoardOptions, FileOptions {
  dryRun?: boolean;
  evidenceFolder?: string;
  lookAlikes?: 'recorded' | 'new';
}

const ROWS_LISTED = 20;

export function addImport(program: Command): void {
  withFileOptions(
    boardCommand(program, 'import <file>', "record a file's episodes on a board; a second run adds only new rows"),
  )
    .option('--dry-run', 'check everything and record nothing')
    .option('--evidence-folder <folder>', "where the evidence column's files are (default: beside the file)")
    .addOption(
      new Option('--look-alikes <are>', 'what rows with no id are, if they look like recorded episodes').choices([
        'recorded',
        'new',
      ]),
    )
    .action(async (path: string, options: Options) => {
      const file = await loadEpisodes(path, options);
      const evidence = new NamedEvidence(file, options.evidenceFolder ?? dirname(path));
      const unattachable = evidence.problems();
      handleProblems(unattachable, options);
      const { problems, ...outcome } = await withBoard(options, async (board) => {
        await warnOfVendorAgents(board, file);
        const upload = new Upload(board, file);
        upload.leaveOut(new Set(unattachable.map(({ row }) => row)));
        const leftOut = await settleLookAlikes(upload, options);
        const sent = await run(upload, options);
        const attached = file.evidence && (await evidence.attach(board, upload.recorded));
        return { ...sent, duplicate: sent.duplicate + leftOut, attached };
      });
      const result = {
        board: options.board,
        ...outcome,
        skipped: badRows([...file.problems, ...unattachable, ...problems]),
      };
      report(result, options, ({ board, counted, pending, duplicate, attached, skipped }) =>
        [
          `${options.dryRun ? 'Would import' : 'Imported'} ${count(counted + pending, 'episode')} into ${board}.`,
          pending > 0 && `${count(pending)} await an operator's review.`,
          duplicate > 0 && `${count(duplicate)} ${duplicate === 1 ? 'was' : 'were'} already there.`,
          attached && `Attached ${count(attached, 'file')}.`,
          skipped > 0 && `Skipped ${count(skipped, 'bad row')}.`,
        ]
          .filter(Boolean)
          .join(' '),
      );
    });
}

/** A vendor may have registered an id that the file means for something else. */
async function warnOfVendorAgents(board: BoardClient, { episodes }: EpisodeFile): Promise<void> {
  const ids = new Set(episodes.map(({ agent }) => agent));
  const owned = (await board.agents()).filter(({ id, vendor }) => vendor && ids.has(id));
  for (const { id, name, vendor } of owned) tell(`The agent ${id} is "${name}", registered to ${vendor}.`);
}

/** Acts on `--look-alikes`, or stops to ask for it. Resolves to the number of rows left out as recorded already. */
async function settleLookAlikes(upload: Upload, { lookAlikes: answer }: Options): Promise<number> {
  if (answer === 'new') {
    upload.treatAsNew();
    return 0;
  }
  const lookAlikes = await upload.findLookAlikes();
  for (const { row, number } of lookAlikes.slice(0, ROWS_LISTED))
    tell(`row ${row} looks like ${number ? `episode ${number}` : 'an episode on the board'}`);
  if (lookAlikes.length > ROWS_LISTED) tell(`… and ${count(lookAlikes.length - ROWS_LISTED)} more.`);
  if (lookAlikes.length > 0 && !answer)
    throw new Error(
      `${count(lookAlikes.length, 'row')} with no id may be recorded already, so nothing was done. If so, add --look-alikes recorded to import only the rest, and change a score with \`episodes regrade\`. If all of this file is new work, add --look-alikes new.`,
    );
  const edited = lookAlikes.filter(({ isDuplicate }) => !isDuplicate);
  upload.leaveOut(new Set(edited.map(({ row }) => row)));
  return edited.length;
}

/** A dry run of the whole file comes first, so that a row refused late in the file leaves nothing behind. */
async function run(upload: Upload, options: Options): Promise<Outcome> {
  if (options.dryRun || !options.skipInvalid) {
    const checked = await upload.check(progress('Checked', upload.size));
    handleProblems(checked.problems, options);
    if (options.dryRun) return checked;
  }
  const outcome = await upload.send(false, progress('Imported', upload.size));
  // Without --skip-invalid, only another writer since the dry run can cause these, and the rest is recorded by now.
  handleProblems(outcome.problems, { skipInvalid: true });
  if (outcome.problems.length > 0 && !options.skipInvalid) process.exitCode = 1;
  return outcome;
}
