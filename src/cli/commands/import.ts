import type { Command } from 'commander';
import type { EpisodeFile } from '../../board/episodes/files/read-episodes.ts';
import type { BoardClient } from '../../client/index.ts';
import { type BoardOptions, boardCommand, withBoard } from '../connect.ts';
import { badRows, type FileOptions, handleProblems, loadEpisodes, withFileOptions } from '../episode-file.ts';
import { count, progress, report, tell } from '../output.ts';
import { type Outcome, Upload } from '../upload.ts';

interface Options extends BoardOptions, FileOptions {
  dryRun?: boolean;
}

export function addImport(program: Command): void {
  withFileOptions(
    boardCommand(program, 'import <file>', "record a file's episodes on a board; a second run adds only new rows"),
  )
    .option('--dry-run', 'check everything and record nothing')
    .action(async (path: string, options: Options) => {
      const file = await loadEpisodes(path, options);
      const total = file.episodes.length;
      const { problems, ...outcome } = await withBoard(options, async (board) => {
        await warnOfVendorAgents(board, file);
        return run(new Upload(board, file), total, options);
      });
      const result = { board: options.board, ...outcome, skipped: badRows([...file.problems, ...problems]) };
      report(result, options, ({ board, counted, pending, duplicate, skipped }) =>
        [
          `${options.dryRun ? 'Would import' : 'Imported'} ${count(counted + pending, 'episode')} into ${board}.`,
          pending > 0 && `${count(pending)} await an operator's review.`,
          duplicate > 0 && `${count(duplicate)} ${duplicate === 1 ? 'was' : 'were'} already there.`,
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

/** A dry run of the whole file comes first, so that a row refused late in the file leaves nothing behind. */
async function run(upload: Upload, total: number, options: Options): Promise<Outcome> {
  if (options.dryRun || !options.skipInvalid) {
    const checked = await upload.send(true, progress('Checked', total));
    handleProblems(checked.problems.length > 0 ? checked.problems : await upload.checkRoomForAgents(), options);
    if (options.dryRun) return checked;
  }
  const outcome = await upload.send(false, progress('Imported', total));
  // Without --skip-invalid, only another writer since the dry run can cause these, and the rest is recorded by now.
  handleProblems(outcome.problems, { skipInvalid: true });
  if (outcome.problems.length > 0 && !options.skipInvalid) process.exitCode = 1;
  return outcome;
}
