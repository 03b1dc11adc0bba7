import { type Command, InvalidArgumentError } from 'commander';
import { rateEpisodes } from '../../board/leaderboard/ledger-fit.ts';
import { present } from '../../board/leaderboard/present.ts';
import type { Side } from '../../board/leaderboard/schema.ts';
import { selectEpisodes } from '../../board/leaderboard/selection.ts';
import { checkFile, readLines } from '../../files/text-file.ts';
import type { ModelName } from '../../rating/models.ts';
import { leaderboardText } from '../leaderboard-text.ts';
import { type JsonOption, jsonOption } from '../options.ts';
import { count, report } from '../output.ts';
import { modelOption, sideOption } from '../ranking-options.ts';

interface Options extends JsonOption {
  hash?: string;
  model?: ModelName;
  of: Side;
}

function parseHash(text: string): string {
  if (!/^[0-9a-f]{64}$/i.test(text)) throw new InvalidArgumentError('It must be 64 hexadecimal digits.');
  return text.toLowerCase();
}

export function addVerify(program: Command): void {
  program
    .command('verify <ledger>')
    .description("check an exported ledger's chain, and recompute its board offline")
    .option('--hash <sha256>', 'a published hash, of now or earlier, that the ledger must lead to', parseHash)
    .addOption(modelOption("the board's own"))
    .addOption(sideOption())
    .addOption(jsonOption())
    .action(async (path: string, options: Options) => {
      const { verifyLedger } = await import('../../board/ledger/verify.ts');
      checkFile(path);
      const { board, state, trustedUntil } = await verifyLedger(readLines(path), options.hash);
      const { sequence, hash } = state.head;

      const { model = state.rating.model, of } = options;
      const standings = rateEpisodes(state.data, sequence, selectEpisodes(state.data, sequence, {}), { model, of });
      const leaderboard = {
        board,
        sequence,
        hash,
        trustedUntil,
        ...present(standings, { agents: state.agents.list() }),
      };
      const verdict = `The chain of "${board}" is whole, up to entry ${count(sequence)}.\nIts hash is ${hash}`;
      const trust = trustedUntil ? `\nThe hash that you gave vouches for it up to entry ${count(trustedUntil)}.` : '';
      report(leaderboard, options, () => `${verdict}${trust}\n\n${leaderboardText(leaderboard)}`);
    });
}
