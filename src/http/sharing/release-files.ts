import type { LeaderboardEntry } from '../../board/leaderboard/schema.ts';
import type { BoardView } from '../../board/leaderboard/view.ts';
import { LIMITS } from '../../board/limits.ts';
import { type CsvCell, csvText } from '../../files/write-csv.ts';
import type { SiteSettings } from '../../site/settings.ts';
import { citedRelease } from '../formats/citation.ts';
import { episodesCsv } from '../formats/episodes-csv.ts';
import type { Text } from '../route.ts';
import { type ExportFile, MATRIX_SIDE, releasePage } from './release-page.ts';
import { rankAgents } from './shown-board.ts';

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

const COLUMNS: Record<string, (entry: LeaderboardEntry) => CsvCell> = {
  rank: ({ rank }) => rank,
  id: ({ id }) => id,
  name: ({ name }) => name,
  vendor: ({ vendor }) => vendor,
  model: ({ model }) => model,
  version: ({ version }) => version,
  score: ({ conservative }) => conservative,
  mu: ({ mu }) => mu,
  sigma: ({ sigma }) => sigma,
  intervalLow: ({ interval }) => interval?.[0],
  intervalHigh: ({ interval }) => interval?.[1],
  bestRank: ({ rankRange }) => rankRange?.[0],
  worstRank: ({ rankRange }) => rankRange?.[1],
  pFirst: ({ pFirst }) => pFirst,
  episodes: ({ n }) => n,
  meanScore: ({ meanScore }) => meanScore,
  provisional: ({ provisional }) => provisional,
  selfReported: ({ selfReported = 0 }) => selfReported,
  vendorRun: ({ vendorRun = 0 }) => vendorRun,
};

export const leaderboardCsv = (entries: LeaderboardEntry[]): string =>
  csvText([Object.keys(COLUMNS), ...entries.map((entry) => Object.values(COLUMNS).map((cellOf) => cellOf(entry)))]);

/**
 * The files of a release's export, each made when it is asked for. Only the logo, the accent and the address in the
 * citation come from outside the ledger. Whatever can be refused is refused here, before a download begins.
 */
export async function releaseFiles(
  latest: BoardView,
  name: string,
  origin: string,
  siteSettings: SiteSettings,
): Promise<{ folder: string; recordedAt: string; files: Record<ExportFile, () => Text | Promise<Text>> }> {
  const view = latest.asOf({ release: name });
  view.checkRateLimit();
  // Naming the model stops the paper's figures from standing in for a fit that fails.
  const { model } = view.rating;
  const leaderboard = await rankAgents(view, { model, limit: LIMITS.agentsPerBoard });
  const { pairs = [] } = await rankAgents(view, { model, limit: MATRIX_SIDE, pairs: true });
  const release = await citedRelease(latest, name, origin);
  const [site, logo] = await Promise.all([siteSettings.get(), siteSettings.logo()]);
  return {
    folder: `${release.board}-${release.name}`,
    recordedAt: release.recordedAt,
    files: {
      'release.json': () => json(release),
      'leaderboard.json': () => json(leaderboard),
      'leaderboard.csv': () => leaderboardCsv(leaderboard.entries),
      'episodes.csv': () => episodesCsv(view, { status: 'counted' }),
      'ledger.jsonl': () => view.ledger.export(release.entry.sequence),
      'citation.bib': () => `${release.citation.bibtex}\n`,
      'index.html': () => releasePage({ release, leaderboard, pairs, site, logo }),
    },
  };
}
