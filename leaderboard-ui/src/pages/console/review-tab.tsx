import type { JSX } from 'preact';
import { ApiError, type Review } from '../../../../src/client/index.ts';
import type { PageProps } from '../../api.ts';
import { AgentLink } from '../../components/agent-name.tsx';
import { Choice, Field } from '../../components/controls.tsx';
import { EpisodeLink } from '../../components/episode-link.tsx';
import { Empty, Loaded } from '../../components/loaded.tsx';
import { Outcome } from '../../components/notices.tsx';
import { Pager, pageOf } from '../../components/pager.tsx';
import { Table } from '../../components/table.tsx';
import { count, day, fixed } from '../../format.ts';
import { setQuery } from '../../location.ts';
import { useAction } from '../../use-action.ts';
import { useAgents } from '../../use-agents.ts';
import { useKept } from '../../use-kept.ts';
import { useLoad } from '../../use-load.ts';
import { useTaskTitles } from './use-task-titles.ts';

const AT_A_TIME = 2_000;

export function ReviewTab({ api, board, query }: PageProps): JSX.Element {
  const agents = useAgents(api);
  const pending = useLoad(
    () => api.episodes({ status: 'pending', agent: query.agent, limit: AT_A_TIME }),
    [query.agent],
  );
  const titleOf = useTaskTitles();
  const [numbers, setTicked, clearTicked] = useKept<number[]>(`console review ${board.id} ticks`, []);
  const [reason, setReason, clearReason] = useKept(`console review ${board.id} reason`, '');
  const ticked = new Set(numbers);
  const action = useAction(() => {
    clearTicked();
    if (query.page) setQuery({});
    pending.reload();
  });

  // Only episodes that are listed now, so that one ticked under another filter is not reviewed unseen.
  const listed = pending.data?.episodes.map((episode) => episode.number) ?? [];
  const chosen = listed.filter((episode) => ticked.has(episode));
  const toggle = (episode: number): void =>
    setTicked(ticked.has(episode) ? chosen.filter((other) => other !== episode) : [...chosen, episode]);
  const decide = async (review: Review, done: string): Promise<string> => {
    try {
      await api.review(review);
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 409)) throw error;
      pending.reload();
      throw new Error(
        `Nothing was changed, since someone else has reviewed some of these. The list is now up to date.`,
      );
    }
    if (review.action === 'reject') clearReason();
    return `${done} ${count(chosen.length, 'episode')}.`;
  };
  const cannotDecide = chosen.length === 0 || action.isBusy;

  return (
    <>
      <div class="controls">
        <Choice label="Agent" name="agent" query={query} options={[['', 'All'], ...agents.options]} />
      </div>
      <Outcome action={action} />
      <Loaded load={pending}>
        {({ episodes, next }) =>
          episodes.length === 0 ? (
            <Empty>No episode awaits review.</Empty>
          ) : (
            <>
              <form
                class="controls"
                onSubmit={action.submit(() => decide({ action: 'reject', episodes: chosen, reason }, 'Rejected'))}
              >
                <button type="button" onClick={() => setTicked(chosen.length === listed.length ? [] : listed)}>
                  {chosen.length === listed.length
                    ? 'Select none'
                    : `Select ${next ? 'the oldest' : 'all'} ${count(listed.length)}`}
                </button>
                <button
                  type="button"
                  class="primary"
                  disabled={cannotDecide}
                  onClick={() => action.run(() => decide({ action: 'accept', episodes: chosen }, 'Accepted'))}
                >
                  Accept {count(chosen.length)}
                </button>
                <Field label="Public reason for rejecting">
                  <input
                    name="reason"
                    required
                    value={reason}
                    onInput={({ currentTarget }) => setReason(currentTarget.value)}
                  />
                </Field>
                <button type="submit" disabled={cannotDecide}>
                  Reject {count(chosen.length)}
                </button>
              </form>
              <Table
                label="Pending episodes, oldest first"
                rows={pageOf(episodes, query)}
                columns={[
                  [
                    'Number',
                    (episode) => (
                      <label class="tick">
                        <input
                          type="checkbox"
                          checked={ticked.has(episode.number)}
                          onChange={() => toggle(episode.number)}
                        />{' '}
                        {episode.number}
                      </label>
                    ),
                  ],
                  [
                    'Agent',
                    ({ agent, vendor }) => [
                      <AgentLink key="name" agent={agents.byId(agent)} />,
                      <small key="vendor">{vendor}</small>,
                    ],
                  ],
                  ['Score', ({ score }) => fixed(score, 1), 'number'],
                  [
                    'Evidence',
                    ({ number }) => (
                      <EpisodeLink number={number} board={board.id}>
                        Episode {number}
                      </EpisodeLink>
                    ),
                  ],
                  ['Posted id', ({ posted }) => posted?.id],
                  ['Worker', ({ posted, worker }) => posted?.worker ?? worker ?? 'Solo baseline'],
                  ['Task', ({ task }) => task && titleOf(task)],
                  ['Date', ({ date }) => day(date), 'number'],
                  ['Metadata', ({ posted }) => posted?.metadata && <Metadata value={posted.metadata} />],
                ]}
              />
              <Pager query={query} total={episodes.length} />
            </>
          )
        }
      </Loaded>
    </>
  );
}

function Metadata({ value }: { value: object }): JSX.Element {
  return (
    <details>
      <summary>Show</summary>
      <pre>{JSON.stringify(value, null, 2)}</pre>
    </details>
  );
}
