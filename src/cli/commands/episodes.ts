import { type Command, Option } from 'commander';
import { STATUSES } from '../../board/ledger/columns.ts';
import type { EpisodeQuery, RecordedEpisode, Review } from '../../client/index.ts';
import { type BoardOptions, boardCommand, withBoard } from '../connect.ts';
import { parseNumber, parseWhole } from '../options.ts';
import { count, report, table, tell } from '../output.ts';

const episodesText = (episodes: RecordedEpisode | RecordedEpisode[]): string =>
  table([episodes].flat(), {
    number: ({ number }) => number,
    status: ({ status }) => status,
    id: ({ posted }) => posted?.id,
    agent: ({ agent }) => agent,
    worker: ({ worker, posted }) => posted?.worker ?? worker ?? '(solo)',
    task: ({ task }) => task,
    score: ({ score }) => score,
    date: ({ date }) => date,
    vendor: ({ vendor }) => vendor,
  });

const REVIEWS: Record<Review['action'], { description: string; done: string }> = {
  accept: { description: 'add pending episodes to the ratings', done: 'Accepted' },
  reject: { description: 'reject pending episodes', done: 'Rejected' },
  void: { description: 'take episodes out of the ratings', done: 'Voided' },
};

const REASON_HELP = 'the reason, which is public and permanent; do not name people';

export function addEpisodes(program: Command): void {
  const episodes = program.command('episodes').description('list, accept, reject, void and regrade episodes');

  boardCommand(episodes, 'list', 'list episodes, oldest first')
    .option('--agent <id>', "only this agent's episodes")
    .option('--id <id>', 'only the episode that was posted with this id')
    .addOption(new Option('--status <status>', 'only those with this status').choices(STATUSES))
    .option('--after <number>', 'continue after this episode', parseWhole)
    .option('--limit <count>', 'number of episodes to list', parseWhole, 100)
    .action(async (options: BoardOptions & EpisodeQuery) => {
      const { agent, id, status, after, limit } = options;
      const page = await withBoard(options, (board) => board.episodes({ agent, id, status, after, limit }));
      report(page.episodes, options, episodesText);
      if (page.next) tell(`There are more. Add --after ${page.next}.`);
    });

  for (const [action, { description, done }] of Object.entries(REVIEWS)) {
    const command = boardCommand(episodes, action, description).argument(
      '<numbers...>',
      'episode numbers',
      (text, numbers: number[] = []) => [...numbers, parseWhole(text)],
    );
    if (action !== 'accept') command.requiredOption('--reason <text>', REASON_HELP);
    command.action(async (numbers: number[], options: BoardOptions & { reason?: string }) => {
      const review = { action, episodes: numbers, reason: options.reason } as Review;
      report(
        await withBoard(options, (board) => board.review(review)),
        options,
        ({ changed }) => `${done} ${count(changed, 'episode')}.`,
      );
    });
  }

  boardCommand(episodes, 'regrade', "replace an episode's score")
    .argument('<number>', 'the episode number', parseWhole)
    .requiredOption('--score <number>', 'the new score, from 0 to 100', parseNumber)
    .requiredOption('--reason <text>', REASON_HELP)
    .action(async (number: number, options: BoardOptions & { score: number; reason: string }) => {
      report(
        await withBoard(options, (board) => board.regrade(number, options.score, options.reason)),
        options,
        episodesText,
      );
    });
}
