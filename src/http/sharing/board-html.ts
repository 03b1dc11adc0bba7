import { html, raw } from 'hono/html';
import type { BoardLeaderboard } from '../../board/leaderboard/answers/leaderboard.ts';
import type { LeaderboardEntry, Warning } from '../../board/leaderboard/schema.ts';
import { KIND_NOTICES, selfReportedLabel, vendorRunLabel } from '../pages.ts';
import { count, fixed, paperWords, rankRange, span, ticksFor, tieLabel, verdictWords } from '../wording.ts';

/* The parts of a board as HTML with no script, for the embed and for a release's export. `html` escapes every value. */

export type Html = ReturnType<typeof html>;

export interface Page {
  title: string;
  css: string;
  head?: Html;
  body: Html;
}

export const documentOf = ({ title, css, head, body }: Page): string =>
  String(html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
${head}
<title>${title}</title>
<style>${raw(css)}</style>
</head>
<body>
${body}
</body>
</html>
`);

export const publisherHtml = (name: string, logoUrl?: string): Html =>
  html`<p class="publisher">${logoUrl && html`<img src="${logoUrl}" alt="">`}<bdi>${name}</bdi></p>`;

export function kindHtml(kind: keyof typeof KIND_NOTICES): Html | undefined {
  const notice = KIND_NOTICES[kind];
  return notice && html`<p class="notice caution"><strong>${notice.label}.</strong> ${notice.text}</p>`;
}

export const warningsHtml = (warnings: Warning[]): Html[] =>
  [...new Set(warnings.map(({ message }) => message))].map((message) => html`<p class="notice caution">${message}</p>`);

/** An answer without `confidence` is of the paper's model. */
export function verdictHtml(leaderboard: BoardLeaderboard): Html | undefined {
  const { confidence } = leaderboard;
  const words = confidence ? confidence.verdict && verdictWords(confidence.verdict, leaderboard) : paperWords();
  return words ? html`<p class="verdict"><strong>${words.headline}</strong> ${words.reasons}</p>` : undefined;
}

/** What a reader should know wherever they see an agent's rank. */
export const marksOf = ({ selfReported, vendorRun, provisional, retired }: LeaderboardEntry): string[] =>
  [
    selfReportedLabel(selfReported),
    vendorRunLabel(vendorRun),
    provisional && 'Provisional',
    retired && 'Retired',
  ].filter((mark) => typeof mark === 'string');

/** The two parts of an entry's bar, as shares of an axis that spans all `entries`. */
export function barsFor(entries: LeaderboardEntry[]): (entry: LeaderboardEntry) => { solid: number; faded: number } {
  const ticks = ticksFor(entries);
  const length = ticks[ticks.length - 1] - ticks[0];
  return ({ conservative, mu }) => ({ solid: (conservative - ticks[0]) / length, faded: (mu - conservative) / length });
}

/** The texts of an entry's row, by the class of the element that holds each. `verify` reads exported pages by these. */
export const cellsOf = (entry: LeaderboardEntry): Record<string, string | undefined> => ({
  rank: count(entry.rank),
  name: entry.name,
  score: fixed(entry.conservative),
  mu: fixed(entry.mu),
  sigma: entry.interval ? undefined : fixed(entry.sigma),
  interval: entry.interval && span(entry.interval),
  episodes: count(entry.n),
  range: entry.rankRange && rankRange(entry.rankRange),
});

const DETAILS = { mu: 'μ', sigma: 'σ', interval: '95% interval', episodes: 'Episodes', range: 'Rank range' };

export function ranksHtml(leaderboard: BoardLeaderboard): Html {
  const { entries } = leaderboard;
  const details = Object.entries(DETAILS).filter(([name]) => cellsOf(entries[0])[name]);
  const barOf = barsFor(entries);
  const rows = entries.map((entry) => {
    const cells = cellsOf(entry);
    const bar = Object.entries(barOf(entry)).map(
      ([part, share]) => html`<span class="${part}" style="width:${(100 * share).toFixed(1)}%"></span>`,
    );
    const marks = marksOf(entry).map((mark) => html` <span class="tag caution">${mark}</span>`);
    const tie = tieLabel(entry, leaderboard);
    const maker = [entry.model, entry.version, entry.vendor].filter(Boolean).join(' · ');
    return html`
<tr${entry.provisional && raw(' class="provisional"')}>
<td class="rank">${cells.rank}</td>
<th scope="row" class="who"><bdi class="name">${cells.name}</bdi>${marks}${tie && html` <span class="tag tie">${tie}</span>`}${maker && html`<small>${maker}</small>`}</th>
<td class="bar" aria-hidden="true"><div class="track">${bar}</div></td>
<td class="score">${cells.score}</td>
${details.map(([name, label]) => html`<td class="${name}" data-label="${label}">${cells[name]}</td>`)}
</tr>`;
  });
  return html`<table class="ranks" aria-label="The agents, best first">
<thead><tr><th scope="col">Rank</th><th scope="col">Agent</th><td class="bar" aria-hidden="true"></td><th scope="col">Score</th>${details.map(([, label]) => html`<th scope="col">${label}</th>`)}</tr></thead>
<tbody>${rows}
</tbody>
</table>`;
}

export const legendHtml = ({ parameters: { k } }: BoardLeaderboard): Html =>
  html`<p class="legend"><span><i class="solid"></i> The ranked score, μ − ${k}σ</span> <span><i class="faded"></i> Its uncertainty, up to the estimate μ</span></p>`;
