import type { LeaderboardEntry } from '../../board/leaderboard/schema.ts';
import { KIND_NOTICES } from '../pages.ts';
import { count, fixed, tieLabel } from '../wording.ts';
import { barsFor, marksOf } from './board-html.ts';
import type { ShownBoard } from './shown-board.ts';
import { NEUTRAL_COLORS } from './styles.ts';
import type { SvgText, TextLine, TextStyle } from './svg-text.ts';

/** The size that chat apps and social networks ask for, and how many agents fit in it. */
export const PICTURE = { width: 1200, height: 630, rows: 5 };

const [LEFT, RIGHT] = [60, PICTURE.width - 60];
const ROWS = { top: 218, height: 70, name: LEFT + 44, bar: 600, barWidth: 420 };
const { surface, sunken, line, ink, quiet, caution, 'caution-wash': cautionWash } = NEUTRAL_COLORS.light;

const rect = (x: number, y: number, width: number, height: number, fill: string, radius = 0): string =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="${radius}" fill="${fill}"/>`;

/** Users' text reaches the SVG only as outlines, so nothing in it needs escaping. */
export function pictureSvg(shown: ShownBoard, host: string, text: SvgText): string {
  const { site, board, release, sliceText, leaderboard } = shown;
  const { accent, faded, wash } = site.colors.light;
  const { entries, total, episodes, parameters } = leaderboard;
  const plain: TextStyle = { size: 24, weight: 'regular', color: quiet, maxWidth: RIGHT - LEFT };
  const bold: TextStyle = { ...plain, weight: 'bold', color: ink };
  const barOf = barsFor(entries);

  const tag = (label: string, size: number, color: string, fill: string): TextLine => {
    const words = text.line(label, { ...bold, size, color });
    const width = words.width + 1.2 * size;
    return {
      width,
      at: (x, y) => rect(x, y - 1.06 * size, width, 1.4 * size, fill, 0.7 * size) + words.at(x + 0.6 * size, y),
    };
  };

  const row = (entry: LeaderboardEntry, place: number): string[] => {
    const top = ROWS.top + place * ROWS.height;
    const tie = tieLabel(entry, leaderboard);
    const tags = marksOf(entry).map((mark) => tag(mark, 15, caution, cautionWash));
    if (tie) tags.push(tag(tie, 15, accent, wash));
    const name = text.firstReadable(entry.name, entry.id, `Agent in place ${entry.rank}`);
    const score = text.line(fixed(entry.conservative), { ...bold, size: 30 });
    const bar = barOf(entry);
    return [
      rect(LEFT, top, RIGHT - LEFT, 1, line),
      text.line(String(entry.rank), { ...plain, size: 28 }).at(LEFT, top + 45),
      text
        .line(name, { ...bold, size: 28, maxWidth: ROWS.bar - ROWS.name - 20 })
        .at(ROWS.name, top + (tags.length > 0 ? 33 : 45)),
      ...tags.map((each, at) =>
        each.at(
          tags.slice(0, at).reduce((x, { width }) => x + width + 6, ROWS.name),
          top + 58,
        ),
      ),
      rect(ROWS.bar, top + 21, ROWS.barWidth, 28, sunken, 4),
      rect(ROWS.bar, top + 21, ROWS.barWidth * (bar.solid + bar.faded), 28, faded, 4),
      rect(ROWS.bar, top + 21, ROWS.barWidth * bar.solid, 28, accent, 4),
      score.at(RIGHT - score.width, top + 46),
    ];
  };

  const notice = KIND_NOTICES[board.kind];
  const kind = notice && tag(notice.label, 26, caution, cautionWash);
  const publisher = text.firstReadable(site.name, host);
  const title = (size: number, maxWidth: number): TextLine =>
    text.line(text.firstReadable(board.title, board.id), { ...bold, size, maxWidth });
  const isTitleLong = title(54, Number.POSITIVE_INFINITY).width > RIGHT - LEFT;
  const subtitle = [release && `Release ${release.name}`, sliceText].filter(Boolean).join(' · ');
  const footer = `${count(total, 'agent')}, ${count(episodes, 'episode')} · Ranked by μ − ${parameters.k}σ`;
  const parts = [
    rect(0, 0, PICTURE.width, PICTURE.height, surface),
    rect(0, 0, PICTURE.width, 14, accent),
    text
      .line(publisher, { ...bold, size: 30, color: accent, maxWidth: RIGHT - LEFT - (kind?.width ?? 0) - 20 })
      .at(LEFT, 76),
    kind?.at(RIGHT - kind.width, 74),
    title(isTitleLong ? 38 : 54, RIGHT - LEFT).at(LEFT, subtitle ? 144 : 162),
    text.line(subtitle, { ...plain, size: 28 }).at(LEFT, 192),
    ...entries.flatMap(row),
    entries.length === 0 && text.line('No episode counts here yet.', { ...plain, size: 36 }).at(LEFT, 340),
    text.line(footer, { ...plain, size: 22 }).at(LEFT, PICTURE.height - 28),
  ];
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${PICTURE.width}" height="${PICTURE.height}">${parts.filter(Boolean).join('')}</svg>`;
}
