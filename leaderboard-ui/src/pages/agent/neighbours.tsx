import type { JSX } from 'preact';
import type { AgentReport } from '../../../../src/client/index.ts';
import { AgentLink, Marks } from '../../components/agent-name.tsx';
import { Section } from '../../components/figures.tsx';
import { GapMark, gapText } from '../../components/verdict.tsx';
import { chance, fixed } from '../../format.ts';
import { href } from '../../location.ts';
import { isPaper } from '../../models.ts';

export function Neighbours({ agent }: { agent: AgentReport }): JSX.Element | null {
  const { rating, ratingModel, confidence } = agent;
  const cards = (['above', 'below'] as const).flatMap((side) => {
    const neighbour = agent.neighbours[side];
    if (!rating || !neighbour) return [];
    const gap = isPaper(ratingModel) ? undefined : confidence?.[side];
    const pair = gap && { gap, a: rating, b: neighbour };
    return (
      <div key={side} class="card panel">
        <p class="eyebrow">{neighbour.rank === agent.rank ? 'Level with it' : `Next ${side}`}</p>
        <h3>
          #{neighbour.rank} <AgentLink agent={neighbour} /> <Marks of={neighbour} /> {pair && <GapMark {...pair} />}
        </h3>
        <p>
          {pair ? (
            <>
              The chance that {agent.name} is the better of the two is <strong>{chance(pair.gap.pBetter)}</strong>.{' '}
              {gapText(pair)}
            </>
          ) : (
            `Its ranked score is ${fixed(neighbour.conservative)}.`
          )}{' '}
          <a href={href('/compare', { a: agent.id, b: neighbour.id })}>Compare with {neighbour.name}</a>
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
