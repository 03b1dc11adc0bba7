import type { JSX } from 'preact';
import type { AgentReport } from '../../../../src/client/index.ts';
import type { PageProps } from '../../api.ts';
import { AgentLink, Marks, makerOf } from '../../components/agent-name.tsx';
import { EffortScalingSection } from '../../components/effort-scaling.tsx';
import { Figure, Figures } from '../../components/figures.tsx';
import { Heading } from '../../components/heading.tsx';
import { Empty, Loaded } from '../../components/loaded.tsx';
import { Warnings } from '../../components/notices.tsx';
import { chance, count, day, fixed, rankRange, span } from '../../format.ts';
import { href } from '../../location.ts';
import { useAgents } from '../../use-agents.ts';
import { useLoad } from '../../use-load.ts';
import { Effort } from './effort.tsx';
import { ForVendors } from './for-vendors.tsx';
import { History } from './history.tsx';
import { Neighbours } from './neighbours.tsx';
import { Places } from './places.tsx';

export function AgentPage(props: PageProps): JSX.Element {
  const { board, api } = props;
  const id = decodeURIComponent(location.pathname.slice('/agents/'.length));
  const brief = useLoad(() => api.agent(id, { brief: true }), []);
  const full = useLoad(() => api.agent(id), []);
  const agents = useAgents(api);

  return (
    <>
      {brief.error && <Heading title={id} board={board} />}
      <Loaded load={full.data ? full : brief}>
        {(agent) => (
          <>
            <Heading
              title={agent.name}
              board={board}
              heading={[
                agent.name,
                ' ',
                <Marks key="marks" provisional={agent.rating?.provisional} retired={agent.retired} />,
              ]}
            >
              {makerOf(agent)}
            </Heading>
            {agent.retired && (
              <p class="notice">
                Retired on {day(agent.retired.at)}: {agent.retired.reason}
              </p>
            )}
            <p class="about links">
              {agent.supersedes && (
                <span>
                  Follows <AgentLink agent={agents.byId(agent.supersedes)} />
                </span>
              )}
              {agent.supersededBy.map((next) => (
                <span key={next}>
                  Followed by <AgentLink agent={agents.byId(next)} />
                </span>
              ))}
              <a href={href('/episodes', { agent: id })}>Its episodes</a>
            </p>
            <Summary agent={agent} k={board.parameters.k} />
            {agent.rating && (
              <Loaded load={full} waiting="Working out how sure this rank is…">
                {(report) => (
                  <>
                    <Warnings warnings={report.confidence?.warnings ?? []} />
                    <Neighbours agent={report} />
                  </>
                )}
              </Loaded>
            )}
            <History {...props} agent={agent} agents={agents} />
            <Places agent={agent} />
            <EffortScalingSection agents={[agent]} />
            <Effort agent={agent} />
            <ForVendors board={board} agent={agent} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Summary({ agent: { rating, ranked, confidence, counts }, k }: { agent: AgentReport; k: number }): JSX.Element {
  const others = (['pending', 'voided', 'rejected', 'solo'] as const).flatMap((kind) =>
    counts?.[kind] ? `${count(counts[kind])} ${kind}` : [],
  );
  if (!rating)
    return (
      <Empty>Unranked: it has no counted episode with a worker{others.length > 0 && ` (${others.join(', ')})`}.</Empty>
    );
  const estimate = confidence?.estimate;
  return (
    <Figures>
      <Figure
        label="Rank"
        value={`${count(rating.rank)} of ${count(ranked)}`}
        note={estimate && `95% range ${rankRange(estimate.rankRange)}`}
      />
      <Figure
        label={`μ − ${k}σ`}
        value={fixed(rating.conservative)}
        note={`μ ${fixed(rating.mu)}, σ ${fixed(rating.sigma)}`}
      />
      <Figure
        label="Expected score"
        value={estimate ? fixed(estimate.mu, 1) : '…'}
        note={estimate && `95% interval ${span(estimate.interval)}`}
      />
      <Figure label="Chance of being best" value={estimate ? chance(estimate.pFirst) : '…'} note="Calibrated model" />
      <Figure
        label="Episodes"
        value={count(rating.n)}
        note={[`Average score ${fixed(rating.meanScore, 1)}`, ...others].join('; ')}
      />
    </Figures>
  );
}
