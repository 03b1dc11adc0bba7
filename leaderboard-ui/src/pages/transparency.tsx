import type { JSX } from 'preact';
import type { Transparency } from '../../../src/board/leaderboard/answers/transparency.ts';
import type { Counts } from '../../../src/board/leaderboard/jobs/episode-counts.ts';
import { filtersIn, isPast, momentIn, type PageProps } from '../api.ts';
import { AgentLink } from '../components/agent-name.tsx';
import { AgentTable } from '../components/agent-table.tsx';
import { DisputeTable } from '../components/disputes.tsx';
import { Download } from '../components/download.tsx';
import { Figure, Figures, Section } from '../components/figures.tsx';
import { Heading } from '../components/heading.tsx';
import { Empty, Loaded } from '../components/loaded.tsx';
import { ModelSetting } from '../components/model-setting.tsx';
import { Snippet } from '../components/snippet.tsx';
import { type Column, Table } from '../components/table.tsx';
import { PublicTrials } from '../components/trials.tsx';
import { count, day } from '../format.ts';
import { href, type Query } from '../location.ts';
import { useLoad } from '../use-load.ts';

type AgentRow = Transparency['agents'][number];

const KINDS = { counted: 'Counted', pending: 'Pending', rejected: 'Rejected', voided: 'Voided', regraded: 'Regraded' };
const ACTIONS = { reject: 'rejected', void: 'voided', regrade: 'regraded' };

/** These counts are of the whole board, so the list behind one must not be filtered either. */
const episodesHref = (status: string, agent?: string): string => href('/episodes', { ...filtersIn({}), agent, status });

export function TransparencyPage({ board, api, query }: PageProps): JSX.Element {
  const moment = momentIn(query);
  const load = useLoad(async () => {
    const { transparency, sequence, hash } = await api.leaderboard({ ...moment, limit: 0, include: ['transparency'] });
    return { ...(transparency as Transparency), sequence, hash };
  }, [moment]);
  return (
    <>
      <Heading title="Transparency" board={board}>
        Every score and correction here comes from the board’s append-only ledger. A vendor cannot withdraw a score, and
        an operator must give a public reason to change one.
      </Heading>
      <Loaded load={load}>
        {({ agents: accounts, parameters, sequence, hash }) => (
          <>
            <Figures>
              {Object.entries(KINDS).map(([kind, label]) => {
                const total = accounts.reduce((sum, { counts }) => sum + counts[kind as keyof Counts], 0);
                // The list of counted episodes would add the solo baselines.
                const isListed = total > 0 && kind !== 'counted';
                return (
                  <Figure
                    key={kind}
                    label={label}
                    value={isListed ? <a href={episodesHref(kind)}>{count(total)}</a> : count(total)}
                  />
                );
              })}
            </Figures>
            <ByAgent accounts={accounts} query={query} hasTrials={board.suite !== undefined} />
            {board.suite && !isPast(query) && <PublicTrials board={board} />}
            <Section
              title="Disputes"
              about="A vendor may dispute an episode of its agent. The operator regrades it, voids it or upholds its score."
            >
              <DisputeTable api={api} filter={moment} />
            </Section>
            <Retired accounts={accounts.filter(({ retired }) => retired)} />
            <Parameters history={parameters} board={board} />
            <Section
              title="Check it yourself"
              about="Each entry holds the hash of the one before. Keep today’s hash, and any later rewriting of history will show. The chain cannot prove that a score is true."
            >
              <div class="card panel">
                <p>
                  The hash of entry {count(sequence)} is <code class="hash">{hash}</code>
                </p>
                <p>
                  <Download board={board} file="ledger.jsonl" query={{ asOf: sequence }}>
                    Download the ledger
                  </Download>
                </p>
                <Snippet
                  label="Then recompute the board offline"
                  text={`collabskill verify ${board.id}-ledger.jsonl --hash ${hash}`}
                />
              </div>
            </Section>
          </>
        )}
      </Loaded>
    </>
  );
}

function ByAgent({
  accounts,
  query,
  hasTrials,
}: {
  accounts: AgentRow[];
  query: Query;
  hasTrials: boolean;
}): JSX.Element {
  const notCounted = ({ counts }: AgentRow): number =>
    counts.pending + counts.rejected + counts.voided + counts.regraded;
  const rows = accounts.toSorted((a, b) => notCounted(b) - notCounted(a) || b.counts.counted - a.counts.counted);
  const status = (kind: Exclude<keyof typeof KINDS, 'counted'>): Column<AgentRow> => [
    KINDS[kind],
    ({ id, counts }) => (counts[kind] ? <a href={episodesHref(kind, id)}>{count(counts[kind])}</a> : 0),
    'number',
  ];

  return (
    <Section title="By agent">
      <AgentTable
        label="Episodes by agent and status"
        agents={rows}
        query={query}
        columns={[
          [
            'Agent',
            (account) => [<AgentLink key="name" agent={account} />, <small key="vendor">{account.vendor}</small>],
          ],
          ['Counted', ({ counts }) => count(counts.counted), 'number'],
          hasTrials
            ? ['Of them vendor-run', ({ counts }) => count(counts.vendorRun), 'number']
            : ['Of them self-reported', ({ counts }) => count(counts.vendorPosted), 'number'],
          status('pending'),
          status('rejected'),
          status('voided'),
          status('regraded'),
          [
            'Reasons',
            ({ reasons }) =>
              reasons.map(({ action, reason, count: times }) => (
                <small key={action + reason} class="reason">
                  {count(times)} {ACTIONS[action]}: {reason}
                </small>
              )),
          ],
        ]}
      />
    </Section>
  );
}

function Retired({ accounts }: { accounts: AgentRow[] }): JSX.Element {
  return (
    <Section title="Retired agents" about="A retired agent takes no new episodes. It keeps its rank and its page.">
      {accounts.length === 0 ? (
        <Empty>No agent has been retired.</Empty>
      ) : (
        <Table
          label="Retirements"
          rows={accounts}
          columns={[
            ['Agent', (account) => <AgentLink agent={account} />],
            ['Date', ({ retired }) => retired && day(retired.at)],
            ['Reason', ({ retired }) => retired?.reason],
          ]}
        />
      )}
    </Section>
  );
}

function Parameters({
  history,
  board,
}: { history: Transparency['parameters'] } & Pick<PageProps, 'board'>): JSX.Element {
  return (
    <Section title="Model" about="A change applies to all episodes, and can reorder the board.">
      <Table
        label="The model over time"
        rows={history}
        columns={[
          ['Since', ({ recordedAt, sequence }) => `${day(recordedAt)}, entry ${count(sequence)}`],
          ['Model', (setting) => <ModelSetting {...setting} kind={board.kind} />],
          ['Ranked by', ({ k }) => <span class="formula">μ − {k}σ</span>],
          ['Reason', ({ reason, sequence }) => reason ?? (sequence === 1 ? 'The board opened' : 'None given')],
        ]}
      />
    </Section>
  );
}
