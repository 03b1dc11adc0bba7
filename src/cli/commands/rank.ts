import type { Command } from 'commander';
import { type RankOptions, rank, ratingFor } from '../../board/leaderboard/rank.ts';
import { DEFAULT_MODEL, PAPER_MODEL } from '../../rating/models.ts';
import { type FileOptions, loadEpisodes, withFileOptions } from '../episode-file.ts';
import { leaderboardText } from '../leaderboard-text.ts';
import { type JsonOption, jsonOption, parametersIn, withParameterOptions } from '../options.ts';
import { report } from '../output.ts';
import { assignmentOption, modelOption, sideOption } from '../ranking-options.ts';

export function addRank(program: Command): void {
  const command = program
    .command('rank <file>')
    .description('rank the episodes in a CSV, TSV, JSON, JSON Lines or xlsx file, with no database')
    .addOption(modelOption(DEFAULT_MODEL))
    .addOption(assignmentOption('chosen'))
    .addOption(sideOption())
    .option('--pairs', 'show the probability that each agent beats each other agent');

  withParameterOptions(withFileOptions(command))
    .addOption(jsonOption())
    .action(async (path: string, options: RankOptions & FileOptions & JsonOption) => {
      const { assignment, of, pairs } = options;
      const { model } = ratingFor(options);
      if (pairs && of === 'workers') command.error('error: --pairs compares agents, not workers');
      const { episodes } = await loadEpisodes(path, {
        dateOrder: model === PAPER_MODEL ? 'either' : 'either-if-alike',
        ...options,
      });
      report(rank(episodes, { model, assignment, of, pairs, ...parametersIn(options) }), options, leaderboardText);
    });
}
