import type { JSX } from 'preact';
import type { RecordedEpisode } from '../../../../src/client/index.ts';
import type { EvidenceAnswer } from '../../../../src/evidence/visibility.ts';
import { episodeIn } from '../../../../src/http/pages.ts';
import { isPast, isVendor, momentIn, type PageProps, storedKey } from '../../api.ts';
import { AgentLink } from '../../components/agent-name.tsx';
import { Chart } from '../../components/chart.tsx';
import { EpisodeDisputes } from '../../components/disputes.tsx';
import { Figure, Figures, Section, Share } from '../../components/figures.tsx';
import { Heading } from '../../components/heading.tsx';
import { Loaded } from '../../components/loaded.tsx';
import { canBeRevised, ReviseEpisodes } from '../../components/revise-episodes.tsx';
import { Table } from '../../components/table.tsx';
import { count, day, fixed } from '../../format.ts';
import { href } from '../../location.ts';
import { useAgents } from '../../use-agents.ts';
import { useLoad } from '../../use-load.ts';
import { STATUSES } from '../episodes.tsx';
import { Files } from './files.tsx';
import { Transcripts } from './transcripts.tsx';
import './episode.css';

const REVISIONS = { accept: 'Accepted', reject: 'Rejected', void: 'Voided', regrade: 'Regraded' };

const short = (value: number): string => String(Number(value.toFixed(1))).replace('-', '−');

export function EpisodePage({ board, api, query }: PageProps): JSX.Element {
  const number = episodeIn(location.pathname);
  const moment = momentIn(query);
  const episode = useLoad(() => api.episode(number, moment), [moment]);
  const evidence = useLoad(() => api.evidence(number), []);
  // A past moment shows the episode as it was, which may not be what a change would apply to.
  const canRevise = storedKey() && !isVendor() && !isPast(query);
  const reload = (): void => {
    episode.reload();
    evidence.reload();
  };
  return (
    <div class="episode">
      <Heading title={`Episode ${number}`} board={board} />
      <Loaded load={episode}>
        {(found) => (
          <>
            <Summary episode={found} api={api} />
            <History episode={found} />
            {canRevise && canBeRevised(found) && (
              <Section title="Regrade or void" about="The ledger shows every grade that it has had, with your reason.">
                <ReviseEpisodes
                  api={api}
                  numbers={[number]}
                  keptAs={`console episode ${board.id} ${number}`}
                  onDone={reload}
                />
              </Section>
            )}
            <Effort episode={found} />
            <Loaded load={evidence}>
              {(held) => (
                <>
                  <Points evidence={held} />
                  <Files
                    board={board}
                    api={api}
                    evidence={held}
                    isPending={found.status === 'pending'}
                    reload={evidence.reload}
                  />
                  <Transcripts api={api} evidence={held} />
                </>
              )}
            </Loaded>
            <EpisodeDisputes api={api} board={board} episode={found} title="Disputes" moment={moment} />
          </>
        )}
      </Loaded>
    </div>
  );
}

function Summary({ episode, api }: { episode: RecordedEpisode } & Pick<PageProps, 'api'>): JSX.Element {
  const { score, originalScore, status, agent, worker, task, date, vendor, trial, posted } = episode;
  const agents = useAgents(api);
  return (
    <>
      <Figures>
        <Figure
          label="Score, of 100"
          value={fixed(score, 1)}
          note={originalScore !== undefined && `First graded ${short(originalScore)}`}
        />
        <Figure
          label="Status"
          value={STATUSES[status]}
          note={vendor ? `Posted by ${vendor}` : trial && 'Vendor-run, in a trial'}
        />
      </Figures>
      <p class="about links">
        <span>
          Agent: <AgentLink agent={agents.byId(agent)} />
        </span>
        {worker ? (
          <span>
            Worker:{' '}
            <a class="pseudonym" href={href('/episodes', { worker })}>
              {worker}
            </a>
          </span>
        ) : (
          <span class="tag">Solo baseline</span>
        )}
        {task && <span>Task: {task}</span>}
        <span>Completed: {day(date)}</span>
        {posted && <span>Posted as: {posted.id}</span>}
      </p>
    </>
  );
}

function History({ episode }: { episode: RecordedEpisode }): JSX.Element {
  const { number, recordedAt, score, originalScore = score, vendor, revisions } = episode;
  const first = { sequence: number, recordedAt, what: vendor ? 'Posted for review' : 'Recorded', score: originalScore };
  const rows: { sequence: number; recordedAt: string; what: string; score?: number; reason?: string }[] = [
    first,
    ...revisions.map((revision) => ({ ...revision, what: REVISIONS[revision.type] })),
  ];
  return (
    <Section title="In the ledger">
      <Table
        label="Its entries, oldest first"
        rows={rows}
        columns={[
          ['Entry', ({ sequence }) => count(sequence), 'number'],
          ['What happened', ({ what, reason }) => [what, reason && <small key="reason">{reason}</small>]],
          ['Score', (row) => row.score !== undefined && fixed(row.score, 1), 'number'],
          ['Date', (row) => day(row.recordedAt), 'number'],
        ]}
      />
    </Section>
  );
}

function Effort({ episode: { effort = {} } }: { episode: RecordedEpisode }): JSX.Element | null {
  const { rounds, minutes, tokens, costUsd, utility = [] } = effort;
  if (Object.keys(effort).length === 0) return null;
  const points = utility.map((score, at) => ({ round: at + 1, score }));
  return (
    <Section title="Effort">
      <Figures>
        {rounds !== undefined && <Figure label="Rounds" value={count(rounds)} />}
        {minutes !== undefined && <Figure label="Minutes" value={short(minutes)} />}
        {tokens !== undefined && <Figure label="Tokens" value={count(tokens)} />}
        {costUsd !== undefined && <Figure label="Cost" value={`$${fixed(costUsd)}`} />}
      </Figures>
      {points.length > 1 && (
        <Chart
          title="Score after each round"
          description={`It goes from ${short(utility[0])} to ${short(utility[utility.length - 1])} in ${points.length} rounds.`}
          draw={(plot) => ({
            x: { label: 'Round', ticks: Math.min(8, points.length - 1), tickFormat: 'd' },
            y: { label: 'Score', domain: [0, 100], grid: true, ticks: 5 },
            marks: [
              plot.line(points, { x: 'round', y: 'score', stroke: 'var(--accent)', strokeWidth: 2 }),
              plot.dot(points, { x: 'round', y: 'score', fill: 'var(--accent)', r: 3, tip: true }),
            ],
          })}
        />
      )}
    </Section>
  );
}

function Points({ evidence: { breakdown } }: { evidence: EvidenceAnswer }): JSX.Element | null {
  const { categories = [], checks = [], failures = [], isOutdated } = breakdown ?? {};
  if (categories.length + checks.length + failures.length === 0) return null;
  const bar = (points: number, outOf: number): JSX.Element => (
    <Share share={outOf > 0 ? Math.max(0, points) / outOf : 0}>
      {short(points)} of {short(outOf)}
    </Share>
  );
  return (
    <Section title="Points">
      {isOutdated && <p class="notice caution">These are from before the episode was regraded.</p>}
      {categories.length > 0 && (
        <Table
          label="Points by rubric category"
          rows={categories}
          columns={[
            ['Category', ({ name }) => name],
            ['Points', ({ points, outOf }) => bar(points, outOf)],
          ]}
        />
      )}
      {checks.length > 0 && (
        <Table
          label="Checks"
          rows={checks}
          columns={[
            ['Check', ({ name }) => name],
            ['Score', ({ score }) => bar(score, 100)],
          ]}
        />
      )}
      {failures.length > 0 && <p>What went wrong: {failures.map(({ title }) => title).join('; ')}.</p>}
    </Section>
  );
}
