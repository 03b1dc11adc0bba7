import { answerRankChanges } from '../../board/leaderboard/answers/feed.ts';
import { FEED_ENTRIES } from '../../board/leaderboard/jobs/rank-changes.ts';
import type { BoardView } from '../../board/leaderboard/view.ts';
import { changesModel, ratingAt } from '../../board/ledger/columns.ts';
import type { RankMove } from '../../board/ledger/feed-store.ts';
import { isoTime } from '../../core/time.ts';
import { PAPER_MODEL } from '../../rating/models.ts';
import { agentPath, KIND_NOTICES, pageTitle, releasePath, vendorMarks } from '../pages.ts';
import { API } from '../route.ts';
import { atomXml, type FeedEntry } from './atom.ts';

const MOVES_LISTED = 20;

export async function rankFeed(
  view: BoardView,
  site: { name: string },
  origin: string,
  agent: string | undefined,
): Promise<string> {
  const { board, settings } = view;
  // Feed readers mix the entries of many feeds, so each entry carries this too.
  const kind = KIND_NOTICES[settings.kind]?.label;
  const subject = agent === undefined ? settings.title : `${view.agent(agent).name} on ${settings.title}`;
  const query = agent === undefined ? '' : `?agent=${encodeURIComponent(agent)}`;
  const link = `${origin}${agent === undefined ? '/' : agentPath(agent)}?board=${board}`;
  // The first entry's hash names this board wherever it is hosted.
  const id = `urn:collabskill:${await view.ledger.hashAt(1)}${agent === undefined ? '' : `:${encodeURIComponent(agent)}`}`;
  const timeOf = (sequence: number): string => isoTime(view.data.columns.recordedAt[sequence]);

  const describe = ({ agent: mover, from, to, episodes, vendorPosted, vendorRun }: RankMove): string => {
    const { name } = view.agent(mover);
    const marks = vendorMarks({ selfReported: vendorPosted / episodes, vendorRun: vendorRun / episodes });
    const mark = marks.length > 0 ? ` (${marks.join(', ')})` : '';
    if (from === 0) return `${name} enters at #${to}${mark}`;
    return to === 0
      ? `${name} is no longer ranked`
      : `${name} ${to < from ? 'rises' : 'falls'} from #${from} to #${to}${mark}`;
  };
  const changes = await answerRankChanges(view, agent);
  const rankEntries = changes.map(({ sequence, moves }): FeedEntry & { sequence: number } => {
    const lines = moves.slice(0, MOVES_LISTED).map(describe);
    const more = (shown: number): string => (moves.length > shown ? `, and ${moves.length - shown} more` : '');
    const { model } = ratingAt(view.data, sequence);
    const cause = changesModel(view.data, sequence)
      ? `Now ranked by the ${model === PAPER_MODEL ? 'paper’s' : model} model: `
      : '';
    return {
      sequence,
      id: `${id}:${sequence}`,
      title: (kind ? `${kind}: ` : '') + cause + lines.slice(0, 2).join('; ') + more(2),
      updated: timeOf(sequence),
      link: agent === undefined ? `${link}&asOf=${sequence}` : link,
      text: `${cause}${lines.join('; ')}${more(MOVES_LISTED)}. Ledger entry ${sequence}.`,
    };
  });
  const releases = agent === undefined ? view.ledger.state.releases.slice(-FEED_ENTRIES) : [];
  const releaseEntries = releases.map(({ name, title, notes, sequence, entry, recordedAt }) => ({
    sequence: entry,
    id: `${id}/releases/${name}`,
    title: `${kind ? `${kind}: ` : ''}Release ${name} of ${title}`,
    updated: recordedAt,
    link: origin + releasePath(board, name),
    text: [`Release ${name} covers the ledger up to entry ${sequence}.`, notes].filter(Boolean).join('\n\n'),
  }));
  const entries = [...releaseEntries, ...rankEntries].sort((a, b) => b.sequence - a.sequence);
  return atomXml({
    id,
    title: pageTitle(site, `Rank changes: ${subject}${kind ? ` (${kind.toLowerCase()})` : ''}`),
    author: site.name,
    updated: timeOf(entries[0]?.sequence ?? 1),
    link,
    self: `${origin}${API}/boards/${board}/feed.atom${query}`,
    entries,
  });
}
