import { html, raw } from 'hono/html';
import type { BoardLeaderboard } from '../../board/leaderboard/answers/leaderboard.ts';
import type { Pair } from '../../board/leaderboard/schema.ts';
import { MODELS, PAPER_MODEL } from '../../rating/models.ts';
import type { SiteDescription } from '../../site/schema.ts';
import type { Logo } from '../../site/settings.ts';
import type { CitedRelease } from '../formats/citation.ts';
import { chance, count, day, fixed, termsUsedIn } from '../wording.ts';
import {
  documentOf,
  type Html,
  kindHtml,
  legendHtml,
  publisherHtml,
  ranksHtml,
  verdictHtml,
  warningsHtml,
} from './board-html.ts';
import { BOARD_CSS, themeCss } from './styles.ts';

const DATA_FILES = {
  'release.json': 'The release’s name, date, authors, notes, hashes and changes.',
  'leaderboard.json': 'The ranks, with their intervals, ties and verdict.',
  'leaderboard.csv': 'The ranks, for a spreadsheet.',
  'episodes.csv': 'Every counted episode. Workers appear under pseudonyms.',
  'ledger.jsonl': 'The hash-chained ledger, from the board’s first entry to this release.',
  'citation.bib': 'The citation, as BibTeX.',
};

export type ExportFile = keyof typeof DATA_FILES | 'index.html';

/** In the order in which they are put in place: what identifies the export first, and its page last. */
export const EXPORT_FILES = [...Object.keys(DATA_FILES), 'index.html'] as ExportFile[];

/** How many of the leaders are compared head to head. */
export const MATRIX_SIDE = 12;

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'";

const PAGE_CSS = `
body { max-width: 68rem; margin: 0 auto; padding: 1.5rem 1rem 3rem; background: var(--page) }
h1 { font-size: clamp(1.7rem, 5vw, 2.6rem); letter-spacing: -.02em }
h2 { margin: 2.25rem 0 .5rem; font-size: 1.3rem }
h3 { margin-top: 1rem; font-size: 1.05rem }
nav { display: flex; flex-wrap: wrap; gap: .3rem 1.1rem; margin: .9rem 0 }
section > :is(p, ul, ol):not([class]) { max-width: 46rem }
code, pre { font: .88em/1.5 ui-monospace, Menlo, Consolas, monospace }
pre { padding: .8rem 1rem; border-radius: .6rem; background: var(--sunken); white-space: pre-wrap }
pre code { font: inherit }
dt { font-weight: 600 }
dd { margin: 0 0 .5rem; color: var(--quiet) }
#notes table { display: block; overflow-x: auto; overflow-wrap: normal }
.card { position: relative; margin: .9rem 0; padding: .2rem .8rem; overflow-x: auto; border: 1px solid var(--line); border-radius: .8rem; background: var(--surface) }
.card tbody th { min-width: 8rem; font-weight: 560 }
.matrix, .changes { overflow-wrap: normal }
.matrix tbody th, .changes tbody th { overflow-wrap: anywhere }
.matrix :is(td, thead th) { text-align: center; white-space: nowrap }
.matrix tbody th { position: sticky; left: -.8rem; background: var(--surface) }
.changes td { white-space: nowrap }
.matrix .real { font-weight: 700 }
@media (width < 54rem) { .ranks tbody tr:first-child { border-top: 0 } .card :is(.ranks, .changes) tbody th { min-width: 0 } }`;

interface Contents {
  release: CitedRelease;
  leaderboard: BoardLeaderboard;
  /** Among the first `MATRIX_SIDE` entries. */
  pairs: Pair[];
  site: SiteDescription;
  logo?: Logo;
}

/** An export's one page. It loads nothing, and links to its own files by relative addresses. */
export async function releasePage({ release, leaderboard, pairs, site, logo }: Contents): Promise<string> {
  const { name, title, authors, kind, recordedAt, notes, changes, citation } = release;
  const { renderMarkdown } = await import('../../site/markdown.ts');
  const parts: [id: string, heading: string, content: Html | false | '' | null][] = [
    ['ranks', 'Ranks', rankingHtml(leaderboard)],
    ['notes', 'Notes', notes && raw(renderMarkdown(notes, { topHeading: 3 }))],
    ['head-to-head', 'Head to head', pairs.length > 0 && matrixHtml(leaderboard, pairs)],
    ['changes', 'What changed', changes && changesHtml(changes)],
    ['method', 'Method', methodHtml(leaderboard)],
    ['cite', 'Cite', html`<p>${citation.text}</p><pre>${citation.bibtex}</pre>`],
    ['data', 'Data', dataHtml()],
    ['verify', 'Verify', verifyHtml(release)],
  ];
  const sections = parts.filter(([, , content]) => content);
  const logoUrl = logo && `data:${logo.type};base64,${Buffer.from(logo.bytes).toString('base64')}`;
  const summary = `Release ${name} of ${day(recordedAt)} ranks ${count(leaderboard.total, 'agent')} from ${count(leaderboard.episodes, 'episode')}.`;
  return documentOf({
    title: `${title} · Release ${name}`,
    css: themeCss(site) + BOARD_CSS + PAGE_CSS,
    head: html`<meta http-equiv="content-security-policy" content="${POLICY}">
<meta name="description" content="${summary}">
<link rel="icon" href="data:,">`,
    body: html`<header>
${publisherHtml(new Intl.ListFormat('en-GB').format(authors), logoUrl)}
<h1>${title}</h1>
<p>${summary}</p>
${kindHtml(kind)}
<nav aria-label="Sections">${sections.map(([id, heading]) => html`<a href="#${id}">${heading}</a>`)}</nav>
</header>
<main>${sections.map(([id, heading, content]) => html`\n<section id="${id}">\n<h2>${heading}</h2>\n${content}\n</section>`)}
</main>`,
  });
}

const rankingHtml = (leaderboard: BoardLeaderboard): Html => html`${verdictHtml(leaderboard)}
<div class="card">${ranksHtml(leaderboard)}</div>
${legendHtml(leaderboard)}
<p class="legend">${termsUsedIn(leaderboard.entries)}</p>
${warningsHtml(leaderboard.warnings)}`;

const scroller = (label: string, table: Html): Html =>
  html`<div class="card" role="region" aria-label="${label}" tabindex="0">${table}</div>`;

/** For each of the leaders, its chance of being better than each other one. */
export function chancesAmong(ids: string[], pairs: Pair[]): (number | undefined)[][] {
  const chanceOf = (first: string, second: string): number | undefined =>
    pairs.find(({ a, b }) => a === first && b === second)?.pBetter;
  return ids.map((row) =>
    ids.map((column) =>
      row === column ? undefined : (chanceOf(row, column) ?? 1 - (chanceOf(column, row) as number)),
    ),
  );
}

function matrixHtml({ model, entries }: BoardLeaderboard, pairs: Pair[]): Html {
  const leaders = entries.slice(0, MATRIX_SIDE);
  const cell = (p: number | undefined): Html => {
    if (p === undefined) return html`<td></td>`;
    const isReal = model !== PAPER_MODEL && Math.abs(p - 0.5) > 0.475;
    const tint = `color-mix(in oklab,var(${p > 0.5 ? '--win' : '--loss'}) ${Math.round(200 * Math.abs(p - 0.5))}%,var(--surface))`;
    return html`<td class="chance${isReal && ' real'}" style="background:${tint}">${chance(p)}</td>`;
  };
  const rows = chancesAmong(
    leaders.map(({ id }) => id),
    pairs,
  ).map(
    (chances, at) =>
      html`\n<tr><th scope="row">#${leaders[at].rank} <bdi>${leaders[at].name}</bdi></th>${chances.map(cell)}</tr>`,
  );
  const columns = leaders.map(({ rank, name }) => html`<th scope="col" title="${name}">#${rank}</th>`);
  return html`<p>Each cell is the chance that the row’s agent is better than the column’s${entries.length > MATRIX_SIDE && `, among the first ${MATRIX_SIDE}`}.
${model === PAPER_MODEL ? 'The paper’s parameters overstate these chances.' : 'Bold marks a real gap. The rest are statistically tied.'}</p>
${scroller('The chance that each agent is better than each other', html`<table class="matrix"><thead><tr><td></td>${columns}</tr></thead><tbody>${rows}</tbody></table>`)}`;
}

export type Standing = { rank: number; conservative: number } | null;

export const standingText = (at: Standing): string => (at ? `#${at.rank}, ${fixed(at.conservative)}` : 'Unranked');

function changesHtml({ since, agents, episodes, rating }: NonNullable<CitedRelease['changes']>): Html {
  const rows = agents.map(({ name, from, to, formerName, status }) => {
    const remark = [formerName && `Formerly ${formerName}.`, status && `It was ${status}.`].filter(Boolean).join(' ');
    return html`\n<tr><th scope="row"><bdi>${name}</bdi>${remark && html`<small>${remark}</small>`}</th><td>${standingText(from)}</td><td>${standingText(to)}</td></tr>`;
  });
  const columns = ['Agent', `Rank and score in ${since}`, 'Rank and score now'].map(
    (text) => html`<th scope="col">${text}</th>`,
  );
  return html`<p>Since release ${since}: ${count(episodes.added, 'episode')} added, ${count(episodes.voided)} voided and ${count(episodes.regraded)} regraded.
${rating && 'The model or its parameters changed, so the scores of the two releases are not directly comparable.'}</p>
${scroller('How each agent moved', html`<table class="changes"><thead><tr>${columns}</tr></thead><tbody>${rows}</tbody></table>`)}`;
}

function methodHtml({ model, parameters: { k } }: BoardLeaderboard): Html {
  const { summary, mu } = MODELS[model].labels;
  return html`<p>In each episode, one worker and one agent did a task together, and their work was scored from 0 to 100.
A Bayesian model separates what the agent contributed from what the worker did. This release uses ${summary}.</p>
<p>An agent’s μ is its ${mu.agents}, and σ is the uncertainty in that estimate.
Agents are ranked by μ − ${k}σ, so a high rank needs both good results and enough episodes.</p>`;
}

const dataHtml = (): Html =>
  html`<dl>${Object.entries(DATA_FILES).map(([file, about]) => html`\n<dt><a href="${file}" download>${file}</a></dt><dd>${about}</dd>`)}</dl>`;

const verifyHtml = ({
  entry,
}: CitedRelease): Html => html`<p>Save this page as index.html and the files above in one folder, and run this there. It needs the collabskill command, but no network.</p>
<pre>collabskill verify . --hash ${entry.hash}</pre>
<p>It checks the ledger’s chain, rates the episodes again, and confirms that this page and the data files give those ranks and scores.
Compare the hash with one from a source that you trust, or give the hash from a citation of this release.
The chain proves that the record was not rewritten. It does not prove that a score is true.</p>`;
