import { pipeline } from 'node:stream/promises';
import { type Command, Option } from 'commander';
import { priorIn } from '../../board/ledger/board.ts';
import type { Board, BoardChanges, NewBoard } from '../../client/index.ts';
import { DEFAULT_MODEL, PAPER_MODEL } from '../../rating/models.ts';
import type { Parameters } from '../../rating/published/parameters.ts';
import { type ServiceOptions, serviceCommand, withClient } from '../connect.ts';
import { parametersIn, withParameterOptions } from '../options.ts';
import { report, table, tell } from '../output.ts';
import { assignmentOption, modelOption } from '../ranking-options.ts';

interface Options
  extends ServiceOptions,
    Partial<Parameters>,
    Pick<NewBoard, 'title' | 'description' | 'kind' | 'applications' | 'rules' | 'model' | 'assignment'> {
  public?: boolean;
  private?: boolean;
  reason?: string;
}

function withSettings(command: Command): Command {
  return withParameterOptions(
    command
      .option('--title <text>', "the heading of the board's page")
      .option('--description <text>', 'a sentence under the heading')
      .addOption(new Option('--public', 'let anyone read the board (the default for a new board)').conflicts('private'))
      .option('--private', 'require a key to read the board')
      .addOption(
        new Option('--applications <state>', 'whether vendors can apply (open for a new board)').choices([
          'open',
          'closed',
        ]),
      )
      .option('--rules <text>', 'rules for this board alone, shown after those of `site set --rules`')
      .addOption(modelOption('calibrated, for a new board'))
      .addOption(assignmentOption('chosen, for a new board')),
  );
}

function changesIn(options: Options): BoardChanges {
  const visibility = options.private ? 'private' : options.public ? 'public' : undefined;
  const { title, description, applications, rules, model, assignment } = options;
  return { title, description, visibility, applications, rules, model, assignment, parameters: parametersIn(options) };
}

const boardsText = (boards: Board | Board[]): string =>
  table([boards].flat(), {
    id: ({ id }) => id,
    title: ({ title }) => title,
    kind: ({ kind }) => kind,
    visibility: ({ visibility }) => visibility,
    applications: ({ applications }) => applications,
    episodes: ({ episodes }) => episodes,
    model: ({ model }) => model,
    assignment: ({ assignment }) => assignment,
    parameters: ({ model, parameters }) =>
      Object.entries(model === PAPER_MODEL ? parameters : { k: parameters.k })
        .map((entry) => entry.join(' '))
        .join(', '),
  });

export function addBoards(program: Command): void {
  const boards = program.command('boards').description('list, create, change and export boards');

  serviceCommand(boards, 'list', 'list boards').action(async (options: ServiceOptions) => {
    report(await withClient(options, (client) => client.boards()), options, boardsText);
  });

  withSettings(serviceCommand(boards, 'create <id>', 'create a board'))
    .addOption(
      new Option('--kind <kind>', 'the kind of episodes on the board; cannot be changed later')
        .choices(['real', 'simulated', 'demo'])
        .default('real'),
    )
    .action(async (id: string, options: Options) => {
      const board = { id, kind: options.kind, ...changesIn(options) };
      report(await withClient(options, (client) => client.createBoard(board)), options, boardsText);
    });

  withSettings(serviceCommand(boards, 'update <id>', "change a board's settings"))
    .option('--reason <text>', 'public reason for changing the model, assignment or parameters')
    .action(async (id: string, options: Options) => {
      const board = await withClient(options, (client) =>
        client.board(id).update({ ...changesIn(options), reason: options.reason }),
      );
      report(board, options, boardsText);
      const prior = priorIn(options);
      if (prior && !options.model)
        tell(
          `Only the paper's model has --${prior}, so it rates ${id}. For the default, give --model ${DEFAULT_MODEL}.`,
        );
    });

  serviceCommand(boards, 'export <id>', "print a board's ledger, for `verify`")
    .option('--csv', 'print the episodes that count towards the ratings as CSV instead')
    .option('--release <name>', 'only up to this release')
    .action((id: string, options: ServiceOptions & { csv?: boolean; release?: string }) =>
      withClient(options, async (client) => {
        const [board, query] = [client.board(id), { release: options.release }];
        const { body } = await (options.csv ? board.exportEpisodes(query) : board.exportLedger(query));
        await pipeline(body as AsyncIterable<Uint8Array>, process.stdout, { end: false });
      }),
    );
}
