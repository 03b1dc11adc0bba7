import type { JSX } from 'preact';
import { ApiError, type BoardClient, type EpisodePage, type EpisodeQuery } from '../../../../src/client/index.ts';
import type { PageProps } from '../../api.ts';
import { AgentLink } from '../../components/agent-name.tsx';
import { Choice, Search } from '../../components/controls.tsx';
import { EpisodeLink } from '../../components/episode-link.tsx';
import { Empty, Loaded } from '../../components/loaded.tsx';
import { OlderPages, PAGE_SIZE } from '../../components/pager.tsx';
import { canBeRevised, ReviseEpisodes } from '../../components/revise-episodes.tsx';
import { Table } from '../../components/table.tsx';
import { count, day, fixed } from '../../format.ts';
import { href, type Query } from '../../location.ts';
import { useAgents } from '../../use-agents.ts';
import { useKept } from '../../use-kept.ts';
import { useLoad } from '../../use-load.ts';
import { STATUSES, Status } from '../episodes.tsx';

const FIND_BY: [string, string][] = [
  ['', 'Worker'],
  ['id', 'Episode’s id'],
  ['number', 'Episode’s number'],
];

const unlessNotFound = (error: unknown): undefined => {
  if (!(error instanceof ApiError && error.status === 404)) throw error;
  return undefined;
};

async function find(
  api: BoardClient,
  { agent, status, by, search = '', after }: Query,
): Promise<Pick<EpisodePage, 'episodes' | 'next'>> {
  const wanted = search.trim();
  const filters = {
    agent,
    status,
    order: 'newest',
    after: Number(after) || undefined,
    limit: PAGE_SIZE,
  } as EpisodeQuery;
  if (!wanted) return api.episodes(filters);
  if (by === 'id') return api.episodes({ ...filters, id: wanted });
  if (by === 'number') {
    const digits = wanted.replace(/[#,\s]/g, '');
    const episode = /^[1-9]\d{0,8}$/.test(digits) ? await api.episode(Number(digits)).catch(unlessNotFound) : undefined;
    return { episodes: episode ? [episode] : [], next: null };
  }
  const worker = await api.findWorker(wanted).catch(unlessNotFound);
  return api.episodes({ ...filters, worker: worker?.pseudonym ?? wanted });
}

export function EpisodesTab({ api, board, query }: PageProps): JSX.Element {
  const agents = useAgents(api);
  const page = useLoad(() => find(api, query), [query]);
  const [ticked, setTicked, clearTicked] = useKept<number[]>(`console episodes ${board.id} ticks`, []);

  // Only episodes that are listed now, so that one ticked under another filter is not voided unseen.
  const listed = page.data?.episodes.filter(canBeRevised).map(({ number }) => number) ?? [];
  const chosen = listed.filter((number) => ticked.includes(number));
  const toggle = (number: number): void =>
    setTicked(chosen.includes(number) ? chosen.filter((other) => other !== number) : [...chosen, number]);
  const isAllChosen = chosen.length > 0 && chosen.length === listed.length;
  const onDone = (): void => {
    clearTicked();
    page.reload();
  };

  return (
    <>
      <div class="controls">
        <Choice label="Agent" name="agent" query={query} options={[['', 'All'], ...agents.options]} />
        <Choice label="Status" name="status" query={query} options={[['', 'All'], ...Object.entries(STATUSES)]} />
        <Choice label="Find by" name="by" query={query} options={FIND_BY} />
        <Search label="Find" name="search" query={query} />
      </div>
      <div class="card panel">
        <p class="about">
          Tick one episode to regrade it, or several to void them. A voided episode leaves the ratings and stays
          visible, with its reason.
        </p>
        <ReviseEpisodes api={api} numbers={chosen} keptAs={`console episodes ${board.id} form`} onDone={onDone} />
      </div>
      <Loaded load={page}>
        {({ episodes, next }) =>
          episodes.length === 0 ? (
            <Empty>
              There are no such episodes. You can <a href={href('/console', { tab: 'upload' })}>upload a file</a> of
              them.
            </Empty>
          ) : (
            <>
              <div class="controls">
                <button
                  type="button"
                  disabled={listed.length === 0}
                  onClick={() => setTicked(isAllChosen ? [] : listed)}
                >
                  {isAllChosen ? 'Select none' : `Select these ${count(listed.length)}`}
                </button>
              </div>
              <Table
                label="Episodes, newest first"
                rows={episodes}
                columns={[
                  [
                    'Number',
                    (episode) => (
                      <span class="tick">
                        <input
                          type="checkbox"
                          aria-label={`Episode ${episode.number}`}
                          disabled={!canBeRevised(episode)}
                          checked={chosen.includes(episode.number)}
                          onChange={() => toggle(episode.number)}
                        />
                        <EpisodeLink number={episode.number} board={board.id} />
                      </span>
                    ),
                  ],
                  ['Agent', ({ agent }) => <AgentLink agent={agents.byId(agent)} />],
                  ['Score', ({ score }) => fixed(score, 1), 'number'],
                  ['Status', (episode) => <Status episode={episode} />],
                  ['Worker', ({ posted, worker }) => posted?.worker ?? worker ?? 'Solo baseline'],
                  episodes.some(({ task }) => task) && ['Task', ({ task }) => task],
                  // An id that was made from a row's content means nothing to a person.
                  ['Id', ({ posted }) => !/^row-[\da-f]{32}-/.test(posted?.id ?? '') && posted?.id],
                  ['Date', ({ date }) => day(date), 'number'],
                ]}
              />
              <OlderPages after={query.after} next={next} />
            </>
          )
        }
      </Loaded>
    </>
  );
}
