import { open } from 'node:fs/promises';
import type { Command } from 'commander';
import { present } from '../../board/leaderboard/present.ts';
import { rateDesign } from '../../board/leaderboard/rate-design.ts';
import type { Model, Side } from '../../board/leaderboard/schema.ts';
import { selectDesign } from '../../board/leaderboard/selection.ts';
import { checkReadable } from '../episode-file.ts';
import { leaderboardText } from '../leaderboard-text.ts';
import { type JsonOption, jsonOption } from '../options.ts';
import { count, report } from '../output.ts';
import { modelOption, sideOption } from './rank.ts';

interface Options extends JsonOption {
  hash?: string;
  model: Model;
  of: Side;
}

export function addVerify(program: Command): void {
  program
    .command('verify <ledger>')
    .description("check an exported ledger's chain, and recompute its board offline")
    .option('--hash <sha256>', 'a published hash that the ledger must end in; only this vouches for its last line')
    .addOption(modelOption())
    .addOption(sideOption())
    .addOption(jsonOption())
    .action(async (path: string, options: Options) => {
      const { verifyLedger } = await import('../../board/ledger/verify.ts');
      await checkReadable(path);
      const { board, state } = await verifyLedger((await open(path)).readLines());
      const { sequence, hash } = state.head;
      if (options.hash && options.hash.toLowerCase() !== hash) {
        throw new Error(`The chain is whole, but entry ${sequence} has the hash ${hash}, not the one given.`);
      }

      const standings = rateDesign(selectDesign(state.data, sequence, {}), state.parameters, options);
      const leaderboard = { board, sequence, hash, ...present(standings, { agents: state.agents.list() }) };
      const verdict = `The chain of "${board}" is whole, up to entry ${count(sequence)}.\nIts hash is ${hash}`;
      report(leaderboard, options, () => `${verdict}\n\n${leaderboardText(leaderboard)}`);
    });
}
