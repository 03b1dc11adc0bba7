import type { JSX } from 'preact';
import type { EpisodeFilters, RecordedEpisode } from '../../../src/client/index.ts';
import { momentIn, type PageProps, sliceIn } from '../api.ts';
import { AgentLink } from '../components/agent-name.tsx';
import { Choice } from '../components/controls.tsx';
import { Download } from '../components/download.tsx';
import { EpisodeLink } from '../components/episode-link.tsx';
import { Filters } from '../components/filters.tsx';
import { Heading } from '../components/heading.tsx';
import { Empty, Loaded } from '../components/loaded.tsx';
import { OlderPages, PAGE_SIZE } from '../components/pager.tsx';
import { Table } from '../components/table.tsx';
import { day, fixed } from '../format.ts';
import { hrefWith } from '../location.ts';
import { useAgents } from '../use-agents.ts';
import { useCoverage } from '../use-coverage.ts';
import { useLoad } from '../use-load.ts';

export const STATUSES = { counted: 'Counted', pending: 'Pending', rejected: 'Rejected', voided: 'Voided' };

export function EpisodesPage({ board, api, query }: PageProps): JSX.Element {
  const { agent, worker, status = 'all', after } = query;
  // A regraded episode can have any status, but one list offers both.
  const kind = status === 'regraded' ? { status: 'all', regraded: true } : { status };
  const filters = { agent, worker, ...kind, ...sliceIn(query) } as EpisodeFilters;
  const page = useLoad(
    () => api.episodes({ ...filters, order: 'newest', after: Number(after) || undefined, limit: PAGE_SIZE }),
    [filters, after],
  );
  const agents = useAgents(api);
  const occupations = useCoverage(api, query).data?.occupations.flatMap(({ members }) => members);
  const titleOf = (code?: string): string | undefined =>
    occupations?.find((known) => known.code === code)?.title ?? code;

  return (
    <>
      <Heading title="Episodes" board={board}>
        One agent, one worker, one task and one score from 0 to 100. Nothing is ever deleted: a voided episode stays,
        with its reason.
      </Heading>
      <div class="controls">
        <Download board={board} file="episodes.csv" query={filters}>
          Download these as CSV
        </Download>
        <Download board={board} file="ledger.jsonl" query={momentIn(query)}>
          Download the ledger
        </Download>
      </div>
      <Filters board={board} api={api} query={query}>
        <Choice label="Agent" name="agent" query={query} options={[['', 'All'], ...agents.options]} />
        <Choice
          label="Status"
          name="status"
          query={query}
          options={[['', 'All'], ...Object.entries(STATUSES), ['regraded', 'Regraded']]}
        />
      </Filters>
      {worker && (
        <p class="notice">
          Only the episodes of <span class="pseudonym">{worker}</span>.{' '}
          <a href={hrefWith({ worker: undefined })}>Show all workers</a>
        </p>
      )}
      <Loaded load={page}>
        {({ episodes, next }) => (
          <>
            {episodes.length === 0 ? (
              <Empty>There are no such episodes.</Empty>
            ) : (
              <Table
                label="Episodes, newest first"
                rows={episodes}
                columns={[
                  ['Number', ({ number }) => <EpisodeLink number={number} />, 'number'],
                  ['Agent', (episode) => <AgentLink agent={agents.byId(episode.agent)} />],
                  ['Score', ({ score }) => fixed(score, 1), 'number'],
                  ['Status', (episode) => <Status episode={episode} />],
                  ['Worker', (episode) => <Worker pseudonym={episode.worker} />],
                  episodes.some(({ task }) => task) && ['Task', ({ task }) => task],
                  episodes.some(({ occupation }) => occupation) && [
                    'Occupation',
                    ({ occupation }) => titleOf(occupation),
                  ],
                  ['Date', ({ date }) => day(date), 'number'],
                ]}
              />
            )}
            <OlderPages after={after} next={next} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Worker({ pseudonym }: { pseudonym?: string }): JSX.Element {
  if (!pseudonym) return <span class="tag">Solo baseline</span>;
  return (
    <a class="pseudonym" href={hrefWith({ worker: pseudonym })}>
      {pseudonym}
    </a>
  );
}

export function Status({
  episode: { status, vendor, originalScore, revisions },
}: {
  episode: RecordedEpisode;
}): JSX.Element {
  return (
    <>
      {status === 'counted' ? STATUSES.counted : <span class="tag caution">{STATUSES[status]}</span>}
      {vendor && <small>Posted by {vendor}</small>}
      {originalScore !== undefined && <small>First graded {originalScore}</small>}
      {revisions.map(
        ({ sequence, score, reason }) =>
          reason && (
            <small key={sequence}>
              {score !== undefined && `Regraded to ${score}: `}
              {reason}
            </small>
          ),
      )}
    </>
  );
}
