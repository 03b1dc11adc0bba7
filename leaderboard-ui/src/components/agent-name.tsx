import type { JSX } from 'preact';
import type { Agent } from '../../../src/client/index.ts';
import { agentPath } from '../../../src/http/pages.ts';
import { href } from '../location.ts';

export function AgentLink({ agent }: { agent: Pick<Agent, 'id' | 'name'> }): JSX.Element {
  return (
    <a class="name" href={href(agentPath(agent.id))}>
      {agent.name}
    </a>
  );
}

export function Marks({ provisional, retired }: { provisional?: boolean; retired?: unknown }): JSX.Element {
  return (
    <>
      {provisional && (
        <span class="tag caution" title="Fewer than 30 episodes">
          Provisional
        </span>
      )}
      {retired && <span class="tag">Retired</span>}
    </>
  );
}

export const makerOf = ({ model, version, vendor }: Agent): string =>
  [model, version, vendor].filter(Boolean).join(' · ');
