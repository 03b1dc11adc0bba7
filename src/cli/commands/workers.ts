import type { Command } from 'commander';
import type { Erased } from '../../board/erasure.ts';
import { type BoardOptions, boardCommand, withBoard, withClient } from '../connect.ts';
import { count, report } from '../output.ts';

interface Options extends BoardOptions {
  vendor?: string;
}

const OLD_COPIES =
  "Earlier backups and exports keep their copies, as PostgreSQL's log and Cloudflare's history do for a time.";

export function addWorkers(program: Command): void {
  const workers = program.command('workers').description("find or erase a worker's identity");
  const workerCommand = (name: string, description: string): Command =>
    boardCommand(workers, `${name} <id>`, description).option(
      '--vendor <name>',
      'the vendor that posted the worker, if not the operator',
    );

  workerCommand('find', 'print the pseudonym of a posted worker id').action(async (id: string, options: Options) => {
    report(
      await withBoard(options, (board) => board.findWorker(id, options.vendor)),
      options,
      ({ pseudonym }) => pseudonym,
    );
  });

  workerCommand(
    'erase',
    "permanently erase a worker's data except scores; an id covers all boards unless --board is given, a pseudonym one board",
  ).action(async (id: string, options: Options, command: Command) => {
    if (/^w-[0-9a-f]{10}$/.test(id)) {
      const erased = await withBoard(options, (board) => board.eraseWorker(id));
      return report(
        { pseudonym: id, ...erased },
        options,
        () => `Erased. The scores stay, under the pseudonym ${id}.\n${OLD_COPIES}`,
      );
    }
    const board = command.getOptionValueSource('board') === 'default' ? undefined : options.board;
    const body = { id, vendor: options.vendor, board };
    report(await withClient(options, (client) => client.call('POST /api/v1/erasures', { body })), options, erasureText);
  });
}

function erasureText({ pseudonyms, liveSessions, invitations, studies }: Erased): string {
  const alsoErased = [
    liveSessions > 0 && count(liveSessions, 'live session'),
    invitations > 0 && count(invitations, 'invitation'),
    studies > 0 && count(studies, 'study enrolment'),
  ].filter(Boolean);
  return [
    alsoErased.length > 0 ? `Erased, with ${alsoErased.join(', ')}.` : 'Erased.',
    ...pseudonyms.map(({ board, pseudonym }) => `The scores on ${board} stay, under the pseudonym ${pseudonym}.`),
    ...(studies > 0 ? ['Their scores in studies stay too, under pseudonyms.'] : []),
    OLD_COPIES,
  ].join('\n');
}
