import type { Command } from 'commander';
import { collect } from '../../board/leaderboard/rated-episode.ts';
import { rateDesign, type Standings } from '../../board/leaderboard/standings.ts';
import { verdictOn } from '../../board/leaderboard/verdict.ts';
import { type RatingChanges, withRating } from '../../board/ledger/board.ts';
import { DEFAULT_MODEL, type ModelName, PAPER_MODEL } from '../../rating/models.ts';
import type { Parameters } from '../../rating/published/parameters.ts';
import { assessRobustness } from '../../rating/robustness/robustness.ts';
import { type FileOptions, loadEpisodes, withFileOptions } from '../episode-file.ts';
import { type JsonOption, jsonOption, parseWhole, withParameterOptions } from '../options.ts';
import { report } from '../output.ts';
import { assignmentOption, modelOption } from '../ranking-options.ts';
import { robustnessText } from '../robustness-text.ts';

interface Options extends FileOptions, JsonOption, Partial<Parameters>, RatingChanges {
  draws?: number;
  seed: number;
}

export function addRobustness(program: Command): void {
  const command = program
    .command('robustness <file>')
    .description("test the stability of a file's ranking, by bootstrap and leave-one-out")
    .addOption(modelOption(DEFAULT_MODEL))
    .addOption(assignmentOption('chosen'))
    .option('--draws <count>', 'bootstrap draws (default: 10000, or fewer for a large file)', parseWhole)
    .option('--seed <number>', 'random seed for the bootstrap', parseWhole, 1);

  withParameterOptions(withFileOptions(command))
    .addOption(jsonOption())
    .action(async (path: string, options: Options) => {
      const { model, assignment, parameters } = withRating({ ...options, parameters: options });
      const { episodes } = await loadEpisodes(path, {
        dateOrder: model === PAPER_MODEL ? 'either' : 'either-if-alike',
        ...options,
      });
      const { design, solo } = collect(episodes);
      const rate = <Name extends ModelName>(name: Name): Standings<Name> =>
        rateDesign(design, parameters, { model: name, of: 'agents', assignment }) as Standings<Name>;
      const calibrated = rate('calibrated');
      const ranked = model === calibrated.model ? calibrated : rate(model);
      const { draws, seed } = options;
      report(
        {
          model,
          ...assessRobustness(design, solo, parameters, { model, assignment, draws, seed, fit: calibrated.fit }),
          verdict: verdictOn(ranked, calibrated, (id) => id),
          warnings: calibrated.warnings,
        },
        options,
        robustnessText,
      );
    });
}
