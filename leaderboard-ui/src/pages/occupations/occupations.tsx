import type { JSX } from 'preact';
import type { AgentsByOccupation, OccupationStandings } from '../../../../src/board/leaderboard/answers/occupations.ts';
import type { LeaderboardEntry } from '../../../../src/board/leaderboard/schema.ts';
import { type PageProps, sliceIn } from '../../api.ts';
import { AgentLink, Marks } from '../../components/agent-name.tsx';
import { Choice, Search } from '../../components/controls.tsx';
import { Filters } from '../../components/filters.tsx';
import { Heading } from '../../components/heading.tsx';
import { Empty, Loaded } from '../../components/loaded.tsx';
import { Warnings } from '../../components/notices.tsx';
import { offsetIn, Pager } from '../../components/pager.tsx';
import { PaperNote } from '../../components/verdict.tsx';
import { count, fixed, span } from '../../format.ts';
import { href, hrefWith, type Query } from '../../location.ts';
import { isPaper } from '../../models.ts';
import { useAgents } from '../../use-agents.ts';
import { useLoad } from '../../use-load.ts';
import './occupations.css';

/** Holds all 23 major groups, and fills rows of two. */
const CARDS = 24;
const AGENTS_ON_CARD = 6;

const LEADS = {
  clear: { text: 'A real lead', tone: 'good' },
  tied: { text: 'Not settled', tone: 'tie' },
  outscored: { text: 'Another is better', tone: 'caution' },
};

/** The warnings that bear on a lead, made short enough for a card. */
const CAUTIONS: Record<string, string> = {
  disconnected: 'Some of these agents have no worker in common, so a gap may come from the workers.',
  ceiling: 'Most scores are 100, so these tasks hardly tell agents apart.',
};

export function OccupationsPage(props: PageProps): JSX.Element {
  const { board, api, query } = props;
  const question = {
    ...sliceIn(query),
    search: query.search?.trim() || undefined,
    agent: query.agent,
    top: AGENTS_ON_CARD,
    offset: offsetIn(query, CARDS),
    limit: CARDS,
  };
  const load = useLoad(() => api.occupations(question), [question]);
  const agents = useAgents(api);

  return (
    <>
      <Heading title="By occupation" board={board}>
        Who leads in each kind of work, rated on its episodes alone.
      </Heading>
      <Filters {...props} model={load.data?.occupations[0]?.model}>
        <Search label="Your job title" name="search" query={query} clears="occupation" />
        <div class={query.agent ? undefined : 'folded'}>
          <Choice label="Follow an agent" name="agent" query={query} options={[['', 'None'], ...agents.options]} />
        </div>
      </Filters>
      {query.occupation && (
        <p>
          <a href={hrefWith({ occupation: undefined })}>← All occupation groups</a>
        </p>
      )}
      <Loaded load={load} waiting="Rating each occupation…">
        {(answer) =>
          answer.total === 0 ? <Nothing answer={answer} query={query} /> : <Cards answer={answer} query={query} />
        }
      </Loaded>
    </>
  );
}

function Nothing({
  answer: { closest, withoutOccupation },
  query,
}: {
  answer: AgentsByOccupation;
  query: Query;
}): JSX.Element {
  if (query.search?.trim()) {
    return (
      <Empty>
        {closest
          ? `This board has no episodes for “${closest.title}”, or for similar work.`
          : `No occupation matches “${query.search}”.`}{' '}
        <a href={hrefWith({ search: undefined })}>See all occupation groups</a>.
      </Empty>
    );
  }
  if (withoutOccupation === 0) return <Empty>No agent is ranked here.</Empty>;
  return (
    <Empty>
      No episode here names an occupation. An episode can carry an O*NET code, as a column of an imported file or as{' '}
      <code>occupation</code> in the <a href={href('/docs')}>API</a>. The <a href={href('/')}>leaderboard</a> has the
      overall ranks.
    </Empty>
  );
}

function Cards({ answer, query }: { answer: AgentsByOccupation; query: Query }): JSX.Element {
  const { occupations, closest, total, withoutOccupation, credit } = answer;
  // One scale serves every card, so that the widths of their intervals can be compared.
  const ends = occupations.flatMap(({ entries }) => entries.flatMap(({ mu, interval }) => interval ?? mu));
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const along = (value: number): number => (high > low ? (100 * (value - low)) / (high - low) : 50);

  return (
    <>
      {isPaper(occupations[0]?.model) && <PaperNote />}
      {closest && !occupations.some(({ code }) => code === closest.code) && (
        <p class="notice">This board has no episodes for “{closest.title}”. Below is the closest work that has some.</p>
      )}
      <div class="pair">
        {occupations.map((occupation) => (
          <Card key={occupation.code} occupation={occupation} along={along} query={query} />
        ))}
      </div>
      <Pager query={query} total={total} size={CARDS} />
      <div class="legend">
        <p>
          Agents are in the leaderboard’s order, which holds back an uncertain rating.{' '}
          <span class="wide-only">A dot is the rating (μ), and a line is its 95% interval.</span> A count marked “only”
          is under 30 episodes, so read that rank as a hint.
          {withoutOccupation > 0 && ` Left out, with no occupation: ${count(withoutOccupation, 'episode')}.`}
        </p>
        <p>{credit}</p>
      </div>
      <Warnings warnings={occupations[0]?.warnings.filter(({ code }) => code === 'paper-model') ?? []} />
    </>
  );
}

interface CardProps {
  occupation: OccupationStandings;
  /** Where a rating lies on the scale, from 0 to 100. */
  along(value: number): number;
  query: Query;
}

function Card({ occupation, along, query }: CardProps): JSX.Element {
  const { code, title, episodes, ranked, members, entries, verdict, warnings } = occupation;
  const lead = verdict && LEADS[verdict.kind];
  const cautions = warnings.flatMap((warning) => CAUTIONS[warning.code] ?? []);
  return (
    <article class="card occupation">
      <header>
        <h2>{title}</h2>
        {lead && <span class={`tag ${lead.tone}`}>{lead.text}</span>}
      </header>
      <small>
        {code.length === 2 ? 'Major group' : 'Occupation'} {code} · {count(episodes, 'episode')} ·{' '}
        {count(ranked, 'agent')}
      </small>
      <p class="finding">
        {ranked === 1 ? `Only ${entries[0].name} has episodes here.` : verdict?.message} {cautions.join(' ')}
      </p>
      <table aria-label={`Agents in ${title}, best first`}>
        <thead>
          <tr>
            <th scope="col" class="place">
              Rank
            </th>
            <th scope="col">Agent</th>
            <th scope="col" class="number rating">
              Rating (μ)
            </th>
            <th scope="col" class="number">
              Episodes
            </th>
          </tr>
        </thead>
        <tbody>
          {entries.map((entry) => (
            <Row key={entry.id} entry={entry} along={along} isFollowed={entry.id === query.agent} />
          ))}
        </tbody>
      </table>
      {query.agent && !entries.some(({ id }) => id === query.agent) && (
        <small>The agent that you follow has no episode here.</small>
      )}
      <p class="links">
        <a href={href('/', { occupation: code })}>
          {ranked > AGENTS_ON_CARD ? `Leaderboard of all ${count(ranked)}` : 'Leaderboard'}
        </a>
        <a href={href('/cost', { occupation: code })}>Cost and time</a>
        {members > 0 && code !== query.occupation && (
          <a href={hrefWith({ occupation: code, search: undefined })}>{count(members, 'occupation')}</a>
        )}
      </p>
    </article>
  );
}

function Row({
  entry,
  along,
  isFollowed,
}: Pick<CardProps, 'along'> & { entry: LeaderboardEntry; isFollowed: boolean }): JSX.Element {
  const { rank, mu, interval, n, provisional } = entry;
  const [low, high] = (interval ?? [mu, mu]).map(along);
  return (
    <tr class={isFollowed ? 'followed' : undefined}>
      <td>{count(rank)}</td>
      <th scope="row">
        <AgentLink agent={entry} /> <Marks of={{ ...entry, provisional: false }} />
      </th>
      <td class="number" title={interval && `95% interval: ${span(interval)}`}>
        <span class="estimate">
          <span class="whisker" aria-hidden="true">
            <span style={{ left: `${low}%`, width: `${high - low}%` }} />
            <i style={{ left: `${along(mu)}%` }} />
          </span>
          {fixed(mu)}
        </span>
      </td>
      <td class="number">{provisional ? <span class="tag caution">only {n}</span> : count(n)}</td>
    </tr>
  );
}
