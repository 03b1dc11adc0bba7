import type { Command } from 'commander';
import { type BoardOptions, boardCommand, withBoard } from '../connect.ts';
import { report } from '../output.ts';

interface Options extends BoardOptions {
  vendor?: string;
}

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

  workerCommand('erase', 'delete for good all that ties a worker, given by id or pseudonym, to their scores').action(
    async (id: string, options: Options) => {
      const erased = await withBoard(options, async (board) => {
        const { pseudonym } = /^w-[0-9a-f]{10}$/.test(id)
          ? { pseudonym: id }
          : await board.findWorker(id, options.vendor);
        return { pseudonym, ...(await board.eraseWorker(pseudonym)) };
      });
      report(erased, options, ({ pseudonym }) => `Erased. The scores stay, under the pseudonym ${pseudonym}.`);
    },
  );
}
