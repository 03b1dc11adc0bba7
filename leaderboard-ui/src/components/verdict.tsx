import type { ComponentChildren, JSX } from 'preact';
import type { Gap } from '../../../src/board/leaderboard/answers/confidence.ts';
import type { LeaderboardEntry, Warning } from '../../../src/board/leaderboard/schema.ts';
import type { BoardLeaderboard } from '../../../src/client/index.ts';
import { selfReportedLabel } from '../../../src/http/pages.ts';
import { chance, count, fixed, roughly, span } from '../format.ts';
import { href, hrefWith } from '../location.ts';
import { isPaper, MODELS } from '../models.ts';

/* Every sentence on the site that says who is better, and how sure that is. */

const tiesOf = ({ confidence }: BoardLeaderboard, id: string) =>
  confidence?.entries.find((entry) => entry.id === id)?.tied;

/** The warnings that the verdict does not already give. */
export const besideVerdict = (warnings: Warning[]): Warning[] => warnings.filter(({ code }) => code !== 'ceiling');

/** Which agent leads, and whether to trust it. It needs the top of the ranking. */
export function Verdict({
  leaderboard,
  isTop = true,
}: {
  leaderboard: BoardLeaderboard;
  isTop?: boolean;
}): JSX.Element {
  const { model, entries, warnings } = leaderboard;
  const ceiling = warnings.find(({ code }) => code === 'ceiling');
  return (
    <>
      {isPaper(model) ? <PaperNote /> : isTop && entries.length > 1 && <Lead leaderboard={leaderboard} />}
      {ceiling && <p class="notice caution">{ceiling.message}</p>}
    </>
  );
}

function Lead({ leaderboard }: { leaderboard: BoardLeaderboard }): JSX.Element {
  const { entries, total, warnings } = leaderboard;
  const [first, second] = entries;
  const best = entries.reduce((most, entry) => (entry.mu > most.mu ? entry : most));
  const rivals = entries.filter(({ id }) => tiesOf(leaderboard, id)?.leader);
  const groups = warnings.find(({ code }) => code === 'disconnected')?.groups;
  const pFirst = ({ pFirst = 0 }: LeaderboardEntry): string => chance(pFirst);
  const isFavourite = best !== first && (best.pFirst ?? 0) > Math.max(0.5, first.pFirst ?? 0);
  const other = isFavourite ? best : (rivals[0] ?? second);
  const mark = selfReportedLabel(first.selfReported)?.toLowerCase();
  const leader = mark ? `${first.name} (${mark})` : first.name;
  const isCutOff = total > entries.length;
  const more = rivals.length > 1 ? ` and ${isCutOff ? 'at least ' : ''}${count(rivals.length - 1, 'other')}` : '';

  return (
    <p class="verdict">
      {isFavourite ? (
        <>
          <strong>
            {leader} ranks first, but {best.name} is {rivals.includes(best) ? 'probably ' : ''}better.
          </strong>{' '}
          The chance that {best.name} is the best agent here is {pFirst(best)}. {heldBack(best, first)}
        </>
      ) : (
        <>
          <strong>
            {leader} ranks first, {leadOf(first, rivals.length > 0)}.
          </strong>{' '}
          The chance that it is the best agent here is {pFirst(first)}.
          {rivals.length > 0 && ` It is statistically tied with ${rivals[0].name}${more}.`}
        </>
      )}{' '}
      {groups && `No worker links ${groups.length} groups of these agents, so a gap may be between their workers. `}
      <a href={href('/compare', { a: first.id, b: other.id })}>Compare</a>
    </p>
  );
}

function leadOf({ pFirst = 0 }: LeaderboardEntry, isTied: boolean): string {
  if (isTied || pFirst < 0.5) return 'but the lead is not settled';
  return pFirst >= 0.975 ? 'and the lead is real' : 'and the lead is probably real';
}

/** Why `agent` ranks below `above` though it is expected to score more, or '' if that is not so. */
export function heldBack(agent: LeaderboardEntry, above: LeaderboardEntry): string {
  if (agent.rank <= above.rank || agent.mu <= above.mu) return '';
  const cause =
    agent.n < above.n
      ? `with only ${count(agent.n, 'episode')} its rating is less certain`
      : 'its episodes leave its rating less certain';
  return `${agent.name} is expected to score more than ${above.name}, but ${cause}, and a rank counts only what is nearly sure.`;
}

/** Stands in for a verdict wherever the figures are the paper's. */
export function PaperNote(): JSX.Element {
  return (
    <p class="verdict">
      <strong>These figures use the paper’s parameters.</strong> They take scores to be almost free of luck, so they
      cannot say whether a gap is real. <a href={hrefWith({ model: MODELS[0].name })}>See how sure the ranks are</a>
    </p>
  );
}

/** The nearest agent that an entry cannot be told from. */
export function TieMark({
  entry,
  leaderboard,
}: {
  entry: LeaderboardEntry;
  leaderboard: BoardLeaderboard;
}): ComponentChildren {
  const { leader, above, below } = tiesOf(leaderboard, entry.id) ?? {};
  const withWhom = leader && entry.rank > 1 ? '#1' : above ? 'previous' : below && 'next';
  return withWhom && <span class="tag tie">Tied with {withWhom}</span>;
}

interface GapProps {
  gap: Gap;
  a: LeaderboardEntry;
  b: LeaderboardEntry;
}

const inOrder = ({ gap, a, b }: GapProps): LeaderboardEntry[] => (gap.difference >= 0 ? [a, b] : [b, a]);

export function GapMark(props: GapProps): JSX.Element {
  if (props.gap.tied) return <span class="tag tie">Statistically tied</span>;
  return <span class="tag good wraps">A real gap: {inOrder(props)[0].name} is better</span>;
}

export function gapText(props: GapProps): string {
  const { difference, interval, tied, episodesToSeparate } = props.gap;
  const [ahead, behind] = inOrder(props);
  const range: [number, number] = difference >= 0 ? interval : [-interval[1], -interval[0]];
  const sentences = [
    `${ahead.name} is ahead by an expected ${fixed(Math.abs(difference), 1)} points (95% interval ${span(range)}).`,
    heldBack(ahead, behind),
  ];
  if (tied && episodesToSeparate === null) sentences.push('No realistic number of episodes would separate them.');
  else if (tied && episodesToSeparate !== null) {
    const noun = episodesToSeparate === 1 ? 'episode' : 'episodes';
    sentences.push(`If that holds, about ${roughly(episodesToSeparate)} more ${noun} of each would separate them.`);
  }
  return sentences.filter(Boolean).join(' ');
}
