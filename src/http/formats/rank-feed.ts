import type { RankChange } from '../../board/leaderboard/jobs/rank-changes.ts';
import type { BoardView } from '../../board/leaderboard/view.ts';
import { isoTime } from '../../core/time.ts';
import { agentPath, KIND_NOTICES } from '../pages.ts';
import { API } from '../route.ts';
import { atomXml, type FeedEntry } from './atom.ts';

const ENTRIES = 50;
const MOVES_LISTED = 20;

export async function rankFeed(view: BoardView, origin: string, agent: string | undefined): Promise<string> {
  const { board, settings } = view;
  // Feed readers mix the entries of many feeds, so each entry carries this too.
  const kind = KIND_NOTICES[settings.kind]?.label;
  const subject = agent === undefined ? settings.title : `${view.agent(agent).name} on ${settings.title}`;
  const query = agent === undefined ? '' : `?agent=${encodeURIComponent(agent)}`;
  const link = `${origin}${agent === undefined ? '/' : agentPath(agent)}?board=${board}`;
  // The first entry's hash names this board wherever it is hosted.
  const id = `urn:collabskill:${await view.ledger.hashAt(1)}${agent === undefined ? '' : `:${encodeURIComponent(agent)}`}`;
  const timeOf = (sequence: number): string => isoTime(view.data.columns.recordedAt[sequence]);

  const describe = ({ agent: mover, from, to }: RankChange['moves'][number]): string => {
    const { name } = view.agent(mover);
    if (from === 0) return `${name} enters at #${to}`;
    return to === 0
      ? `${name} is no longer ranked`
      : `${name} ${to < from ? 'rises' : 'falls'} from #${from} to #${to}`;
  };
  const { value: changes } = await view.ask('rankChanges', agent, ENTRIES);
  const entries = changes.map(({ sequence, moves }): FeedEntry => {
    const lines = moves.slice(0, MOVES_LISTED).map(describe);
    const more = (shown: number): string => (moves.length > shown ? `, and ${moves.length - shown} more` : '');
    return {
      id: `${id}:${sequence}`,
      title: (kind ? `${kind}: ` : '') + lines.slice(0, 2).join('; ') + more(2),
      updated: timeOf(sequence),
      link: agent === undefined ? `${link}&asOf=${sequence}` : link,
      text: `${lines.join('; ')}${more(MOVES_LISTED)}. Ledger entry ${sequence}.`,
    };
  });
  return atomXml({
    id,
    title: `Rank changes: ${subject}${kind ? ` (${kind.toLowerCase()})` : ''}`,
    updated: timeOf(changes[0]?.sequence ?? 1),
    link,
    self: `${origin}${API}/boards/${board}/feed.atom${query}`,
    entries,
  });
}
