import type { JSX } from 'preact';
import type { AgentReport } from '../../../../src/client/index.ts';
import { agentIn } from '../../../../src/http/pages.ts';
import { filtersIn, isPast, type PageProps, sliceIn } from '../../api.ts';
import { AgentLink, Marks, makerOf } from '../../components/agent-name.tsx';
import { EffortScalingSection } from '../../components/effort-scaling.tsx';
import { Figure, Figures } from '../../components/figures.tsx';
import { Filters } from '../../components/filters.tsx';
import { Heading } from '../../components/heading.tsx';
import { Empty, Loaded } from '../../components/loaded.tsx';
import { Warnings } from '../../components/notices.tsx';
import { allowances, heldBack, PaperNote, UNSETTLED } from '../../components/verdict.tsx';
import { chance, count, day, fixed, rankRange, span } from '../../format.ts';
import { href, hrefWith } from '../../location.ts';
import { isPaper } from '../../models.ts';
import { type Agents, useAgents } from '../../use-agents.ts';
import { useLoad } from '../../use-load.ts';
import { Effort } from './effort.tsx';
import { ForVendors } from './for-vendors.tsx';
import { History } from './history.tsx';
import { Neighbours } from './neighbours.tsx';
import { Places } from './places.tsx';
import { WhatToImprove } from './what-to-improve.tsx';

export function AgentPage(props: PageProps): JSX.Element {
  const { board, api, query } = props;
  const id = agentIn(location.pathname);
  const slice = sliceIn(query);
  const brief = useLoad(() => api.agent(id, { ...slice, brief: true }), [slice]);
  const full = useLoad(() => api.agent(id, slice), [slice]);
  const isFiltered = Object.values(filtersIn(query)).some(Boolean);
  const agents = useAgents(api);

  return (
    <>
      {brief.error && <Heading title={id} board={board} />}
      <Loaded load={full.data && !full.isLoading ? full : brief}>
        {(agent) => (
          <>
            <Heading
              title={agent.name}
              board={board}
              heading={[agent.name, ' ', <Marks key="marks" of={agent.rating ?? agent} />]}
            >
              {makerOf(agent)}
            </Heading>
            {agent.retired && (
              <p class="notice">
                Retired on {day(agent.retired.at)}: {agent.retired.reason}
              </p>
            )}
            {agent.description && <p class="about typed">{agent.description}</p>}
            <p class="about links">
              {/* The host is shown, so that a visitor knows where the link leads. */}
              {agent.link && (
                <a class="typed" href={agent.link} rel="nofollow ugc noreferrer">
                  {new URL(agent.link).host}
                </a>
              )}
              {agent.licence && <span class="typed">Licence: {agent.licence}</span>}
              {agent.supersedes && (
                <span>
                  Previous version: <AgentLink agent={agents.byId(agent.supersedes)} />
                </span>
              )}
              {agent.supersededBy.map((next) => (
                <span key={next}>
                  Followed by <AgentLink agent={agents.byId(next)} />
                </span>
              ))}
            </p>
            <Filters {...props} model={agent.ratingModel}>
              <a class="button" href={href('/episodes', { agent: id })}>
                Its episodes
              </a>
            </Filters>
            {isPaper(agent.ratingModel) && <PaperNote />}
            <Summary agent={agent} isFiltered={isFiltered} />
            {!agent.settled && <p class="legend">{UNSETTLED}</p>}
            <Reasons agent={agent} agents={agents} />
            {agent.rating && (
              <Loaded load={full} waiting="Working out how sure this rank is…">
                {(report) => (
                  <>
                    <Neighbours agent={report} />
                    <Warnings warnings={report.confidence?.warnings ?? []} />
                  </>
                )}
              </Loaded>
            )}
            {!isFiltered && !isPast(query) && <WhatToImprove api={api} agent={agent} />}
            {isFiltered ? (
              <p class="about">
                Its history and its standing by kind of work follow all of the board’s episodes.{' '}
                <a href={hrefWith(filtersIn({}))}>Clear the filters to see them</a>
              </p>
            ) : (
              <>
                <History {...props} agent={agent} agents={agents} />
                <Places agent={agent} />
              </>
            )}
            <EffortScalingSection agents={[agent]} />
            {!isFiltered && <Effort agent={agent} />}
            {/* A badge shows today's rank or a release's, on the whole board and by its own model. */}
            {!isFiltered && !query.asOf && (!query.model || (query.model === board.model && !query.release)) && (
              <ForVendors board={board} agent={agent} release={query.release} />
            )}
          </>
        )}
      </Loaded>
    </>
  );
}

/** Why its rank may not be what its scores suggest. */
function Reasons({ agent, agents }: { agent: AgentReport; agents: Agents }): JSX.Element | null {
  const { name, rating, ratingModel, confidence } = agent;
  if (!rating) return null;
  const outscored = agents.ranked.find(({ mu }) => mu < rating.mu);
  const estimate = isPaper(ratingModel) ? undefined : confidence?.estimate;
  const reasons = [
    outscored && heldBack(rating, outscored),
    ...(estimate ? allowances(name, estimate.adjustments) : []),
  ];
  return reasons.some(Boolean) ? <p class="notice">{reasons.filter(Boolean).join(' ')}</p> : null;
}

function Summary({ agent, isFiltered }: { agent: AgentReport; isFiltered: boolean }): JSX.Element {
  const { rating, ranked, k } = agent;
  // These are counted over the whole board.
  const counts = isFiltered ? undefined : agent.counts;
  const others = (['pending', 'voided', 'rejected', 'solo'] as const).flatMap((kind) =>
    counts?.[kind] ? `${count(counts[kind])} ${kind}` : [],
  );
  if (!rating)
    return (
      <Empty>
        Unranked: it has no counted episode with a worker{isFiltered && ' under these filters'}
        {others.length > 0 && ` (${others.join(', ')})`}.
      </Empty>
    );
  return (
    <Figures>
      <Figure
        label="Rank"
        value={`${count(rating.rank)} of ${count(ranked)}`}
        note={rating.rankRange && `95% range ${rankRange(rating.rankRange)}`}
      />
      <Figure
        label={`μ − ${k}σ`}
        value={fixed(rating.conservative)}
        note={`μ ${fixed(rating.mu)}, σ ${fixed(rating.sigma)}`}
      />
      {rating.interval && (
        <Figure label="Expected score, μ" value={fixed(rating.mu, 1)} note={`95% interval ${span(rating.interval)}`} />
      )}
      {rating.pFirst !== undefined && <Figure label="Chance of being best" value={chance(rating.pFirst)} />}
      <Figure
        label="Episodes"
        value={count(rating.n)}
        note={[`Average score ${fixed(rating.meanScore, 1)}`, ...others].join('; ')}
      />
    </Figures>
  );
}
