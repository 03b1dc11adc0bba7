import type { ComponentChildren, JSX } from 'preact';
import type { Estimate, Gap } from '../../../src/board/leaderboard/answers/confidence.ts';
import type { LeaderboardEntry, Warning } from '../../../src/board/leaderboard/schema.ts';
import type { BoardLeaderboard } from '../../../src/client/index.ts';
import { FINDINGS, paperWords, tieLabel, verdictWords } from '../../../src/http/wording.ts';
import { client, sliceIn } from '../api.ts';
import { count, fixed, roughly, span } from '../format.ts';
import { currentQuery, href, hrefWith } from '../location.ts';
import { isPaper, MODELS } from '../models.ts';
import { useLoad } from '../use-load.ts';

/* The sentences that say who is better, how sure that is, and why. */

/** An allowance of fewer points is not worth a sentence. */
const NOTABLE_POINTS = 1;

export const UNSETTLED = 'The newest episodes have only just come in, so the figures may still shift a little.';

/** The warnings that the verdict does not already give. */
export const besideVerdict = (warnings: Warning[]): Warning[] => warnings.filter(({ code }) => code !== 'ceiling');

/** Which agent leads, and whether to trust it. The service words it, so that every page says the same. */
export function Verdict({ leaderboard }: { leaderboard: BoardLeaderboard }): JSX.Element {
  const ceiling = leaderboard.warnings.find(({ code }) => code === 'ceiling');
  return (
    <>
      {isPaper(leaderboard.model) ? <PaperLead board={leaderboard.board} /> : <Lead leaderboard={leaderboard} />}
      {ceiling && <p class="notice caution">{ceiling.message}</p>}
    </>
  );
}

function Lead({ leaderboard }: { leaderboard: BoardLeaderboard }): JSX.Element | null {
  const verdict = leaderboard.confidence?.verdict;
  if (!verdict) return null;
  const { headline, reasons } = verdictWords(verdict, leaderboard);
  return (
    <p class="verdict">
      <strong>{headline}</strong> {reasons}{' '}
      <a href={href('/compare', { a: verdict.leader, b: verdict.rival })}>Compare</a>
    </p>
  );
}

/** The paper's figures never wait for the calibrated fit, which may be slow, or too large for the host. */
function PaperLead({ board }: { board: string }): JSX.Element {
  const slice = sliceIn(currentQuery());
  const load = useLoad(() => client.board(board).leaderboard({ ...slice, limit: 0, include: ['confidence'] }), [slice]);
  const verdict = load.isLoading ? undefined : load.data?.confidence?.verdict;
  return <PaperNote finding={verdict ? FINDINGS[verdict.kind] : undefined} />;
}

/** Heads the paper's figures. The calibrated model's `finding` is given in words, to keep to one set of figures. */
export function PaperNote({ finding }: { finding?: string }): JSX.Element {
  const { headline, reasons } = paperWords(finding);
  return (
    <p class="verdict">
      <strong>{headline}</strong> {reasons} <a href={hrefWith({ model: MODELS[0].name })}>See how sure the ranks are</a>
    </p>
  );
}

/** Why `agent` ranks below `above` though it is expected to score more, or '' if that is not so. */
export function heldBack(agent: LeaderboardEntry, above: LeaderboardEntry): string {
  if (agent.rank <= above.rank || agent.mu <= above.mu) return '';
  const cause = `from ${count(agent.n, 'episode')} its rating is less certain`;
  return `${agent.name} is expected to score more than ${above.name}, but ranks lower: ${cause}, and a rank counts only what is nearly sure.`;
}

/** What choice and practice did to an agent's rating, if much. */
export function allowances(name: string, { choice, practice }: Estimate['adjustments']): string[] {
  const sentence = (points: number | null, cause: string): string[] =>
    points === null || Math.abs(points) < NOTABLE_POINTS
      ? []
      : [`${name}’s rating is ${fixed(Math.abs(points), 1)} points ${points < 0 ? 'lower' : 'higher'} ${cause}.`];
  const met = (choice ?? 0) < 0 ? 'stronger workers or easier tasks' : 'weaker workers or harder tasks';
  return [
    ...sentence(choice, `to allow for choice: it tended to get ${met} than its rivals`),
    ...sentence(
      practice,
      `to allow for practice: its workers’ experience ${(practice ?? 0) < 0 ? 'flattered' : 'held down'} its scores`,
    ),
  ];
}

/** The nearest agent that an entry cannot be told from. */
export function TieMark({
  entry,
  leaderboard,
}: {
  entry: LeaderboardEntry;
  leaderboard: BoardLeaderboard;
}): ComponentChildren {
  const label = tieLabel(entry, leaderboard);
  return label && <span class="tag tie">{label}</span>;
}

interface GapProps {
  gap: Gap;
  a: LeaderboardEntry;
  b: LeaderboardEntry;
}

const inOrder = ({ gap, a, b }: GapProps): LeaderboardEntry[] => (gap.favours === a.id ? [a, b] : [b, a]);

export const gapFinding = (props: GapProps): string =>
  props.gap.tied ? 'the two are statistically tied' : `${inOrder(props)[0].name} is really the better`;

export function GapMark(props: GapProps): JSX.Element {
  if (props.gap.tied) return <span class="tag tie">Statistically tied</span>;
  const [ahead, behind] = inOrder(props);
  const tone = ahead.rank > behind.rank ? 'caution' : 'good';
  return <span class={`tag wraps ${tone}`}>A real gap: {ahead.name} is better</span>;
}

export function gapText(props: GapProps): string {
  const { difference, interval } = props.gap;
  const [ahead, behind] = inOrder(props);
  const range: [number, number] = difference >= 0 ? interval : [-interval[1], -interval[0]];
  const lead = `${ahead.name} is ahead by an expected ${fixed(Math.abs(difference), 1)} points (95% interval ${span(range)}).`;
  return [lead, outlook(props.gap), heldBack(ahead, behind)].filter(Boolean).join(' ');
}

function outlook({ tied, linked, episodesToSeparate: needed }: Gap): string {
  if (!linked)
    return 'The two have no worker in common, even through other agents. Only episodes with shared workers can settle it.';
  if (!tied) return '';
  if (needed === null) return 'They are so close that no realistic number of episodes would separate them.';
  return `If that holds, about ${roughly(needed)} more ${needed === 1 ? 'episode' : 'episodes'} of each would separate them.`;
}
