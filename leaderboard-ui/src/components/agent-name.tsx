import type { JSX } from 'preact';
import type { Agent } from '../../../src/client/index.ts';
import { agentPath, selfReportedLabel, vendorRunLabel } from '../../../src/http/pages.ts';
import { count } from '../format.ts';
import { href } from '../location.ts';

export function AgentLink({ agent }: { agent: Pick<Agent, 'id' | 'name'> }): JSX.Element {
  return (
    <a class="name" href={href(agentPath(agent.id))}>
      {agent.name}
    </a>
  );
}

const MOST_NAMED = 30;

/** A list within a sentence. A long one ends in a count of the rest. */
export function AgentLinks({ agents }: { agents: Pick<Agent, 'id' | 'name'>[] }): JSX.Element {
  return (
    <>
      {agents
        .slice(0, MOST_NAMED)
        .map((agent, index) => [index > 0 && ', ', <AgentLink key={agent.id} agent={agent} />])}
      {agents.length > MOST_NAMED && ` and ${count(agents.length - MOST_NAMED)} more`}
    </>
  );
}

/** What a visitor should know wherever they see an agent's rank. */
export function Marks({
  of,
}: {
  of: { provisional?: boolean; selfReported?: number; vendorRun?: number; retired?: unknown } | null | undefined;
}): JSX.Element {
  const { provisional, selfReported, vendorRun, retired } = of ?? {};
  const label = selfReportedLabel(selfReported);
  return (
    <>
      {label && (
        <span class="tag caution" title="Its vendor posted these scores">
          {label}
        </span>
      )}{' '}
      {vendorRun ? (
        <span class="tag caution" title="Its vendor ran the agent, and this service scored the work">
          {vendorRunLabel(vendorRun)}
        </span>
      ) : null}{' '}
      {provisional && (
        <span class="tag caution" title="Fewer than 30 episodes">
          Provisional
        </span>
      )}{' '}
      {retired && <span class="tag">Retired</span>}
    </>
  );
}

export const makerOf = ({ model, version, vendor }: Agent): string =>
  [model, version, vendor].filter(Boolean).join(' · ');
