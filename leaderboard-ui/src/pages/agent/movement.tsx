import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { AgentHistory } from '../../../../src/client/index.ts';
import { EpisodeLink } from '../../components/episode-link.tsx';
import { Figure, Figures } from '../../components/figures.tsx';
import { Table } from '../../components/table.tsx';
import { count, fixed, signed } from '../../format.ts';
import { hrefWith } from '../../location.ts';
import type { Agents } from '../../use-agents.ts';

type Effect = AgentHistory['movement']['effects'][number];

interface Props {
  movement: AgentHistory['movement'];
  until: number;
  agents: Agents;
  children: ComponentChildren;
}

export function Movement({ movement, until, agents, children }: Props): JSX.Element {
  const { since, from, to, change, own, others, ownEntries, otherEntries, explainedSince, unexplained } = movement;
  const [list, setList] = useState<'largest' | 'effects'>('largest');
  const entries = (value: number): string => count(value, 'ledger entry', 'ledger entries');

  return (
    <>
      <Figures>
        <Figure
          label={`Change from entry ${count(since)} to ${count(until)}`}
          value={signed(change)}
          note={`From ${fixed(from)} to ${fixed(to)}`}
        />
        <Figure label="Its own episodes" value={signed(own)} note={entries(ownEntries)} />
        <Figure label="Everything else" value={signed(others)} note={entries(otherEntries)} />
        {explainedSince > since && (
          <Figure
            label={`Up to entry ${count(explainedSince)}`}
            value={signed(unexplained)}
            note={<a href={hrefWith({ until: explainedSince })}>Explain this part</a>}
          />
        )}
      </Figures>
      {children}
      {movement.effects.length > 0 && (
        <>
          <div class="tabs">
            <button type="button" aria-pressed={list === 'largest'} onClick={() => setList('largest')}>
              Largest effects
            </button>
            <button type="button" aria-pressed={list === 'effects'} onClick={() => setList('effects')}>
              Latest effects
            </button>
          </div>
          {movement.listedSince > since && (
            <p class="about">
              This board is large, so other agents’ entries are listed only after entry {count(movement.listedSince)}.{' '}
              <a href={hrefWith({ until: movement.listedSince })}>See earlier ones</a>
            </p>
          )}
          <Table
            label="Effects of ledger entries"
            rows={movement[list]}
            columns={[
              ['Entry', ({ sequence }) => count(sequence), 'number'],
              ['Effect', ({ effect }) => signed(effect, 4), 'number'],
              ['Whose', ({ own: isOwn }) => (isOwn ? 'Its own' : 'Other')],
              ['What happened', (effect) => describeEffect(effect, agents)],
            ]}
          />
        </>
      )}
    </>
  );
}

function describeEffect({ type, episode }: Effect, agents: Agents): ComponentChildren {
  if (!episode) return 'The board’s model or parameters changed.';
  const team = `${agents.byId(episode.agent).name} with ${episode.worker}`;
  const score = Number(episode.score.toFixed(2));
  const told: Record<string, string> = {
    episode: `${team} scored ${score}`,
    accept: `Accepted: ${team} scored ${score}`,
    void: `Voided: ${team} had scored ${score}`,
    regrade: `Regraded: ${team} now scores ${score}`,
  };
  return <EpisodeLink number={episode.number}>{told[type]}</EpisodeLink>;
}
