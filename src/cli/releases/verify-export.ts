import { join } from 'node:path';
import { html } from 'hono/html';
import Papa from 'papaparse';
import { Confidence } from '../../board/leaderboard/answers/confidence.ts';
import { publicEpisode } from '../../board/leaderboard/answers/episodes.ts';
import { confidenceIn } from '../../board/leaderboard/answers/leaderboard.ts';
import { rateEpisodes } from '../../board/leaderboard/ledger-fit.ts';
import { present } from '../../board/leaderboard/present.ts';
import type { LeaderboardEntry, Pair } from '../../board/leaderboard/schema.ts';
import { selectEpisodes } from '../../board/leaderboard/selection.ts';
import type { Standings } from '../../board/leaderboard/standings.ts';
import type { BoardState } from '../../board/ledger/board-state.ts';
import { isEpisode, ratingAt, statusAt } from '../../board/ledger/columns.ts';
import { type EntryOf, parseLine } from '../../board/ledger/entry.ts';
import { type Release, releaseBefore } from '../../board/ledger/releases.ts';
import { type Verified, verifyLedger } from '../../board/ledger/verify.ts';
import { sha256 } from '../../core/hash.ts';
import { parseJson } from '../../files/parse-json.ts';
import { checkFile, readLines, readTextFile } from '../../files/text-file.ts';
import { csvText } from '../../files/write-csv.ts';
import { EPISODE_COLUMNS, episodeCells } from '../../http/formats/episodes-csv.ts';
import { KIND_NOTICES } from '../../http/pages.ts';
import { cellsOf, marksOf } from '../../http/sharing/board-html.ts';
import { leaderboardCsv } from '../../http/sharing/release-files.ts';
import {
  chancesAmong,
  EXPORT_FILES,
  type ExportFile,
  MATRIX_SIDE,
  type Standing,
  standingText,
} from '../../http/sharing/release-page.ts';
import { chance } from '../../http/wording.ts';
import { PAPER_MODEL } from '../../rating/models.ts';

/** Another machine may round the last digits of a fit differently. */
const TOLERANCE = 1e-6;

/**
 * Checks the ledger in a release's export, rates the release again, and checks the figures of every other file against
 * that. Sentences are not checked, so that an export still verifies after they have been reworded.
 */
export async function verifyExport(folder: string, trustedHash?: string): Promise<Verified & { release: string }> {
  for (const file of EXPORT_FILES)
    checkFile(join(folder, file), { whereToGet: 'Give a ledger file, or a folder that `releases export` wrote.' });
  const verified = await verifyLedger(readLines(join(folder, 'ledger.jsonl')), trustedHash);
  const { board, state } = verified;
  const release = state.releases.at(-1);
  if (release?.entry !== state.head.sequence)
    throw new Error('ledger.jsonl does not end with a release. It was cut short, or is not that of this export.');
  const { sequence, name, title, notes = '' } = release;
  if (trustedHash && (verified.trustedUntil as number) < sequence)
    throw new Error(
      `The hash given is of entry ${verified.trustedUntil}, so it cannot vouch for release ${name}, which covers ${sequence} entries.`,
    );

  const { kind, hash } = await checkEpisodes(folder, state, sequence);
  const { leaderboard, pairs } = rateRelease(state, sequence);
  const moves = movesSinceEarlier(state, release, leaderboard.entries);
  const text = (file: ExportFile): string => readTextFile(join(folder, file));
  const checkJson = (file: ExportFile, expected: object): void => compare(file, parseJson(text(file), file), expected);

  const stamp = { board, sequence, hash };
  checkJson('leaderboard.json', { ...stamp, ...leaderboard });
  checkJson('release.json', {
    ...stamp,
    ...release,
    kind,
    notes,
    entry: state.head,
    changes: moves && { agents: moves },
  });
  compare(
    'leaderboard.csv',
    { rows: rowsOf(text('leaderboard.csv')) },
    { rows: rowsOf(leaderboardCsv(leaderboard.entries)) },
  );
  checkPage(text('index.html'), {
    title,
    notice: KIND_NOTICES[kind]?.label,
    entries: leaderboard.entries,
    pairs,
    moves,
  });
  return { ...verified, release: name };
}

function standingsAt({ data }: BoardState, sequence: number): Standings {
  const { model } = ratingAt(data, sequence);
  return rateEpisodes(data, sequence, selectEpisodes(data, sequence, {}), { model, of: 'agents', pairs: true });
}

function rateRelease(
  state: BoardState,
  sequence: number,
): { leaderboard: { entries: LeaderboardEntry[]; confidence?: object }; pairs: Pair[] } {
  const [standings, agents] = [standingsAt(state, sequence), state.agents.list(sequence)];
  const { warnings: _, ...leaderboard } = present(standings, { agents });
  const { pairs = [] } = present(standings, { agents, limit: MATRIX_SIDE, pairs: true });
  if (standings.model === PAPER_MODEL) return { leaderboard, pairs };
  const sure = new Confidence({ sequence, value: standings as Standings<'calibrated'> }, agents);
  const { entries, verdict } = confidenceIn(sure, standings, leaderboard.entries);
  return {
    leaderboard: { ...leaderboard, confidence: { entries, verdict: verdict && { ...verdict, message: undefined } } },
    pairs,
  };
}

interface Move {
  id: string;
  from: Standing;
  to: Standing;
}

/** Null for a first release. */
function movesSinceEarlier(state: BoardState, release: Release, entries: LeaderboardEntry[]): Move[] | null {
  const before = releaseBefore(state.releases, release);
  if (!before) return null;
  const earlier = present(standingsAt(state, before.sequence), { agents: [] }).entries;
  const standingIn = (ranked: LeaderboardEntry[], id: string): Standing => {
    const entry = ranked.find((each) => each.id === id);
    return entry ? { rank: entry.rank, conservative: entry.conservative } : null;
  };
  const ids = new Set([...entries, ...earlier].map(({ id }) => id));
  return Array.from(ids, (id) => ({ id, from: standingIn(earlier, id), to: standingIn(entries, id) }));
}

/** Reads the ledger a second time, beside episodes.csv, and notes what the board's state does not keep. */
async function checkEpisodes(
  folder: string,
  { data }: BoardState,
  sequence: number,
): Promise<{ kind: EntryOf<'board'>['kind']; hash: string }> {
  const rows = filledLines(join(folder, 'episodes.csv'));
  const expectRow = async (expected: string | undefined, place: string): Promise<void> => {
    const { value: found } = await rows.next();
    if (found !== expected?.trim()) throw mismatch('episodes.csv', place, found, expected?.trim());
  };
  let [number, first, last] = [0, '', ''];
  try {
    await expectRow(csvText([EPISODE_COLUMNS]), 'the header');
    for await (last of filledLines(join(folder, 'ledger.jsonl'))) {
      if (++number === 1) first = last;
      if (isEpisode(data.columns, number) && statusAt(data.columns, number, sequence) === 'counted') {
        const episode = publicEpisode({ data, sequence }, parseLine(last) as EntryOf<'episode'>);
        await expectRow(csvText([episodeCells(episode)]), `the row of episode ${number}`);
      }
      if (number === sequence) break;
    }
    await expectRow(undefined, 'the row after the last episode');
  } finally {
    await rows.return(undefined);
  }
  return { kind: (parseLine(first) as EntryOf<'board'>).kind, hash: sha256(last) };
}

async function* filledLines(path: string): AsyncGenerator<string> {
  for await (const line of readLines(path)) if (line.trim()) yield line.trim();
}

interface PageFigures {
  title: string;
  notice?: string;
  entries: LeaderboardEntry[];
  pairs: Pair[];
  moves: Move[] | null;
}

/** The page is read by the markup that `ranksHtml` and `releasePage` write. */
function checkPage(source: string, { title, notice, entries, pairs, moves }: PageFigures): void {
  const page = source.replace(/<!--.*?-->/gs, '');
  const all = (within: string, pattern: string): string[] =>
    Array.from(within.matchAll(new RegExp(pattern, 'gs')), ([, text]) => text);
  const rowsIn = (table: string): string[] =>
    all(all(page, `<table class="${table}".*?<tbody>(.*?)</table>`).join(''), '<tr(.*?)</tr>');
  const escaped = (text: string): string => String(html`${text}`);
  const check = (place: string, found: string[], expected: string[]): void => {
    if (found.join('\n') !== expected.map(escaped).join('\n'))
      throw mismatch('index.html', place, found.join(', ') || undefined, expected.join(', ') || undefined);
  };

  check('the title', all(page, '<h1>(.*?)</h1>'), [title]);
  if (notice) check('the notice', all(page, '<p class="notice caution"><strong>(.*?)\\.</strong>'), [notice]);
  const rows = rowsIn('ranks');
  check('the number of ranked agents', [String(rows.length)], [String(entries.length)]);
  for (const [at, entry] of entries.entries()) {
    for (const [cell, text] of Object.entries(cellsOf(entry)))
      check(
        `the ${cell} of ${entry.name}`,
        all(rows[at], `class="${cell}"[^>]*>(.*?)</(?:td|bdi)>`),
        text ? [text] : [],
      );
    check(`the list of marks of ${entry.name}`, all(rows[at], 'class="tag caution">(.*?)</span>'), marksOf(entry));
  }

  const leaders = entries.slice(0, MATRIX_SIDE);
  const matrix = rowsIn('matrix');
  for (const [at, chances] of chancesAmong(
    leaders.map(({ id }) => id),
    pairs,
  ).entries()) {
    const expected = chances.filter((p) => p !== undefined).map(chance);
    check(
      `the head-to-head row of ${leaders[at].name}`,
      all(matrix[at] ?? '', 'class="chance[^>]*>(.*?)</td>'),
      expected,
    );
  }

  const changes = rowsIn('changes');
  for (const [at, { id, from, to }] of (moves ?? []).entries())
    check(`the change of ${id}`, all(changes[at] ?? '', '<td>(.*?)</td>'), [from, to].map(standingText));
}

const rowsOf = (csv: string): unknown[] =>
  Papa.parse(csv, { header: true, dynamicTyping: true, skipEmptyLines: true }).data;

/** Throws at the first value of `expected` that `found` does not have. */
function compare(file: ExportFile, found: unknown, expected: unknown, place = ''): void {
  if (expected === undefined || found === expected) return;
  if (typeof found === 'number' && typeof expected === 'number' && Math.abs(found - expected) <= TOLERANCE) return;
  if (typeof found !== 'object' || typeof expected !== 'object' || !found || !expected)
    throw mismatch(file, place || 'the content', found, expected);
  if (Array.isArray(expected)) compare(file, (found as unknown[]).length, expected.length, `the number of ${place}`);
  for (const [key, value] of Object.entries(expected)) {
    const inner = Array.isArray(expected) ? `${place}[${key}]` : `${place}${place && '.'}${key}`;
    compare(file, (found as Record<string, unknown>)[key], value, inner);
  }
}

function mismatch(file: ExportFile, place: string, found: unknown, expected: unknown): Error {
  const shown = (value: unknown): string => (value === undefined ? 'nothing' : JSON.stringify(value).slice(0, 200));
  return new Error(
    `${file} does not match the ledger. For ${place} it has ${shown(found)}, and the ledger gives ${shown(expected)}.`,
  );
}
