import type { JSX } from 'preact';
import type { AgentReport } from '../../../../src/client/index.ts';
import { AgentLink } from '../../components/agent-name.tsx';
import { Section } from '../../components/figures.tsx';
import { gapText, TieMark } from '../../components/gap.tsx';
import { chance } from '../../format.ts';
import { href } from '../../location.ts';

export function Neighbours({ agent }: { agent: AgentReport }): JSX.Element | null {
  const cards = (['above', 'below'] as const).flatMap((side) => {
    const [neighbour, gap] = [agent.neighbours[side], agent.confidence?.[side]];
    if (!neighbour || !gap) return [];
    return (
      <div key={side} class="card panel">
        <p class="eyebrow">{neighbour.rank === agent.rank ? 'Level with it' : `Next ${side}`}</p>
        <h3>
          #{neighbour.rank} <AgentLink agent={neighbour} /> <TieMark isTied={gap.tied} />
        </h3>
        <p>
          The chance that {agent.name} is the better of the two is <strong>{chance(gap.pBetter)}</strong>.{' '}
          {gapText(gap)} <a href={href('/compare', { a: agent.id, b: neighbour.id })}>Compare with {neighbour.name}</a>
        </p>
      </div>
    );
  });
  if (cards.length === 0) return null;
  return (
    <Section title="Neighbours">
      <div class="pair">{cards}</div>
    </Section>
  );
}
