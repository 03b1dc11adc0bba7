import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Board, BoardClient, Dispute, DisputeQuery, RecordedEpisode } from '../../../src/client/index.ts';
import { client, isPast, isVendor, storedKey } from '../api.ts';
import { count, day, fixed } from '../format.ts';
import type { Query } from '../location.ts';
import { href } from '../location.ts';
import { useAction } from '../use-action.ts';
import { useAgents } from '../use-agents.ts';
import { useKeptForm } from '../use-kept.ts';
import { useLoad } from '../use-load.ts';
import { AgentLink } from './agent-name.tsx';
import { EpisodeLink } from './episode-link.tsx';
import { Figure, Figures, Section } from './figures.tsx';
import { Entry } from './form.tsx';
import { Empty, Loaded } from './loaded.tsx';
import { Outcome } from './notices.tsx';
import { Table } from './table.tsx';

const PAGE_SIZE = 20;

const STATUSES: Record<Dispute['status'], string> = {
  open: 'Open',
  regraded: 'Regraded',
  voided: 'Voided',
  upheld: 'Score upheld',
};

export const outcomeOf = ({ status, settlement }: Dispute): string =>
  status === 'regraded' && settlement ? `Regraded to ${fixed(settlement.score, 1)}` : STATUSES[status];

/** A board's disputes that match `filter`, counted and then listed. Change `version` to load them again. */
export function DisputeTable(props: { api: BoardClient; filter: DisputeQuery; version?: number }): JSX.Element {
  const { api, filter, version } = props;
  const [offset, setOffset] = useState(0);
  const load = useLoad(() => api.disputes({ ...filter, offset, limit: PAGE_SIZE }), [filter, offset, version]);
  const agents = useAgents(api);
  return (
    <Loaded load={load}>
      {({ counts, disputes }) => {
        const total = Object.values(counts).reduce((sum, each) => sum + each);
        if (total === 0) return <Empty>No episode has been disputed.</Empty>;
        return (
          <>
            <Figures>
              {Object.entries(STATUSES).map(([status, label]) => (
                <Figure key={status} label={label} value={count(counts[status as Dispute['status']])} />
              ))}
            </Figures>
            <Table
              label="Disputes, newest first"
              rows={disputes}
              columns={[
                ['Episode', ({ episode }) => <EpisodeLink number={episode} />, 'number'],
                [
                  'Agent',
                  ({ agent, vendor }) => [
                    <AgentLink key="name" agent={agents.byId(agent)} />,
                    <small key="vendor">{vendor}</small>,
                  ],
                ],
                ['Outcome', outcomeOf],
                ['Opened', ({ openedAt }) => day(openedAt), 'number'],
                disputes.some(({ reason }) => reason) && [
                  'Vendor’s reason (private)',
                  ({ reason }) => <Reason text={reason} />,
                ],
                ['Operator’s reason', ({ settlement }) => <Reason text={settlement?.reason} />],
              ]}
            />
            {total > PAGE_SIZE && (
              <nav class="pager" aria-label="Pages of disputes">
                <button type="button" disabled={offset === 0} onClick={() => setOffset(offset - PAGE_SIZE)}>
                  Newer
                </button>
                <button
                  type="button"
                  disabled={offset + PAGE_SIZE >= total}
                  onClick={() => setOffset(offset + PAGE_SIZE)}
                >
                  Older
                </button>
              </nav>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function Reason({ text }: { text: string | undefined }): JSX.Element {
  return <div class="reason typed">{text}</div>;
}

interface EpisodeProps {
  api: BoardClient;
  board: Board;
  episode: RecordedEpisode;
  onOpened?(): void;
}

/** One episode's disputes, and the form if its agent's vendor is signed in. With neither, it shows nothing. */
export function EpisodeDisputes(props: EpisodeProps & { title?: string; moment?: Query }): JSX.Element {
  const { api, board, episode, title, moment = {}, onOpened } = props;
  const load = useLoad(async () => {
    const [{ disputes }, vendor] = await Promise.all([
      api.disputes({ episode: episode.number, ...moment }),
      signedInOwner(props),
    ]);
    return { disputes, vendor };
  }, [board.id, episode.number, moment]);
  const reload = (): void => {
    load.reload();
    onOpened?.();
  };

  return (
    <Loaded load={load}>
      {({ disputes, vendor }) => {
        const [latest] = disputes;
        const isScoreNew = !latest || (latest.settlement && latest.settlement.score !== episode.score);
        const mayDispute = vendor && !isPast(moment) && isScoreNew && ['counted', 'pending'].includes(episode.status);
        const cards = (
          <>
            {disputes.toReversed().map((dispute) => (
              <DisputeCard key={dispute.id} dispute={dispute} />
            ))}
            {mayDispute && <DisputeForm key={episode.number} {...props} vendor={vendor} onOpened={reload} />}
          </>
        );
        return title && (latest || mayDispute) ? <Section title={title}>{cards}</Section> : cards;
      }}
    </Loaded>
  );
}

/** The signed-in vendor's name, if the episode is of one of its agents. */
async function signedInOwner({ api, board, episode }: EpisodeProps): Promise<string | undefined> {
  if (!isVendor() || !(await client.ownKey()).boards?.includes(board.id)) return undefined;
  return (await api.agents()).find(({ id }) => id === episode.agent)?.vendor;
}

function DisputeCard({ dispute }: { dispute: Dispute }): JSX.Element {
  const { vendor, openedAt, reason, settlement } = dispute;
  return (
    <div class="card panel">
      <p>
        <strong>
          Disputed by {vendor} on {day(openedAt)}
        </strong>{' '}
        <span class={settlement ? 'tag' : 'tag caution'}>{outcomeOf(dispute)}</span>
      </p>
      {reason && (
        <p class="typed">
          <small>The vendor’s reason, which is not public</small>
          {reason}
        </p>
      )}
      {settlement ? (
        <p class="typed">
          <small>The operator, on {day(settlement.at)}</small>
          {settlement.reason}
        </p>
      ) : (
        <p class="about">
          The episode stays as it is until the operator decides.{' '}
          {storedKey() && !isVendor() && <a href={href('/console', { tab: 'disputes' })}>Settle it in the console</a>}
        </p>
      )}
    </div>
  );
}

function DisputeForm({ api, board, episode, vendor, onOpened }: EpisodeProps & { vendor: string }): JSX.Element {
  const action = useAction(onOpened);
  const kept = useKeptForm(`vendor ${vendor} dispute ${board.id} ${episode.number}`);
  const send = async ({ reason }: Record<string, string>, form: HTMLFormElement): Promise<string> => {
    await api.dispute(episode.number, reason);
    form.reset();
    return 'Sent to the operator.';
  };
  return (
    <form class="card panel" {...kept} onSubmit={action.submit(send)}>
      <Entry
        label="What is wrong with this episode?"
        hint="Only the operator reads this. Anyone can see that you disputed it, and the outcome. A regrade can also lower the score."
      >
        <textarea name="reason" rows={4} required />
      </Entry>
      <p>
        <button type="submit" class="primary" disabled={action.isBusy}>
          Dispute episode {episode.number}
        </button>
      </p>
      <Outcome action={action} />
    </form>
  );
}
