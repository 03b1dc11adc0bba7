import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { rateEpisodes } from '../../board/leaderboard/ledger-fit.ts';
import { present } from '../../board/leaderboard/present.ts';
import type { Side } from '../../board/leaderboard/schema.ts';
import { selectEpisodes } from '../../board/leaderboard/selection.ts';
import { ratingAt } from '../../board/ledger/columns.ts';
import { newestFirst, type Release, releaseNamed } from '../../board/ledger/releases.ts';
import type { Verified } from '../../board/ledger/verify.ts';
import { checkFile, readLines } from '../../files/text-file.ts';
import type { ModelName } from '../../rating/models.ts';
import { leaderboardText } from '../leaderboard-text.ts';
import { type JsonOption, jsonOption } from '../options.ts';
import { count, report, table, tell } from '../output.ts';
import { modelOption, sideOption } from '../ranking-options.ts';

interface Options extends JsonOption {
  hash?: string;
  release?: string;
  model?: ModelName;
  of: Side;
}

function parseHash(text: string): string {
  if (!/^[0-9a-f]{64}$/i.test(text)) throw new InvalidArgumentError('It must be 64 hexadecimal digits.');
  return text.toLowerCase();
}

const releasesText = (releases: Release[]): string =>
  table(releases, {
    release: ({ name }) => name,
    date: ({ recordedAt }) => recordedAt.slice(0, 10),
    entry: ({ sequence }) => sequence,
    title: ({ title }) => title,
  });

/** A folder is a release's export, and so is the page in it. */
async function verifyPath(path: string, hash: string | undefined): Promise<Verified & { release?: string }> {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  if (!isFolder) checkFile(path, { whereToGet: "Give a ledger file, or a release's exported folder." });
  if (isFolder || basename(path) === 'index.html')
    return (await import('../releases/verify-export.ts')).verifyExport(isFolder ? path : dirname(path), hash);
  if (/\.zip$/i.test(path)) throw new Error(`Unzip ${path}, and verify the folder that is in it.`);
  if (existsSync(join(dirname(path), 'release.json')))
    tell(`This checks only a ledger. To check the page and the data files too, verify the folder ${dirname(path)}`);
  return (await import('../../board/ledger/verify.ts')).verifyLedger(readLines(path), hash);
}

export function addVerify(program: Command): void {
  program
    .command('verify <ledger>')
    .description("check a ledger file or a release's exported folder, and recompute its board offline")
    .option('--hash <sha256>', 'a published hash, of now or earlier, that the ledger must lead to', parseHash)
    .option('--release <name>', 'recompute the board of this release instead of the latest')
    .addOption(modelOption("the board's own"))
    .addOption(sideOption())
    .addOption(jsonOption())
    .action(async (path: string, options: Options) => {
      const { board, state, trustedUntil, release: checkedExport } = await verifyPath(path, options.hash);
      const { sequence, hash } = state.head;
      const releases = newestFirst(state.releases);
      const asked = options.release ?? checkedExport;
      const release = asked === undefined ? undefined : releaseNamed(releases, asked);
      const ratedAt = release?.sequence ?? sequence;

      const { model = ratingAt(state.data, ratedAt).model, of } = options;
      const standings = rateEpisodes(state.data, ratedAt, selectEpisodes(state.data, ratedAt, {}), { model, of });
      const leaderboard = {
        board,
        sequence,
        hash,
        trustedUntil,
        checkedExport,
        releases: releases.length > 0 ? releases : undefined,
        release: release?.name,
        ...present(standings, { agents: state.agents.list(ratedAt) }),
      };
      const verdict = `The chain of "${board}" is whole, up to entry ${count(sequence)}.\nIts hash is ${hash}`;
      const trust = trustedUntil ? `\nThe hash that you gave vouches for it up to entry ${count(trustedUntil)}.` : '';
      const heading = release ? `Release ${release.name}, at entry ${count(ratedAt)}: ` : '';
      const parts = [
        verdict + trust,
        checkedExport &&
          `The page and the data files of release ${checkedExport} agree with the ledger.\nOn the page, the tables were checked and the sentences were not.`,
        releases.length > 0 && releasesText(releases),
        heading + leaderboardText(leaderboard),
      ];
      report(leaderboard, options, () => parts.filter(Boolean).join('\n\n'));
    });
}
