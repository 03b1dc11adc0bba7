import type { JSX } from 'preact';
import type { Place } from '../../../../src/board/leaderboard/answers/agent.ts';
import type { AgentReport } from '../../../../src/client/index.ts';
import { Marks } from '../../components/agent-name.tsx';
import { Section } from '../../components/figures.tsx';
import { Table } from '../../components/table.tsx';
import { count, fixed } from '../../format.ts';
import { href } from '../../location.ts';

export function Places({ agent: { occupations = [], sectors = [] } }: { agent: AgentReport }): JSX.Element | null {
  if (occupations.length + sectors.length === 0) return null;
  const table = (heading: string, filter: string, places: Place[]): JSX.Element | false =>
    places.length > 0 && (
      <Table
        label={`Standing by ${filter}`}
        rows={places}
        columns={[
          [heading, ({ code, title }) => <a href={href('/', { [filter]: code })}>{title}</a>],
          [
            'Rank',
            ({ rank, ranked, selfReported, vendorRun }) => (
              <>
                {rank} of {ranked} <Marks of={{ selfReported, vendorRun }} />
              </>
            ),
            'number',
          ],
          ['Average', ({ meanScore }) => fixed(meanScore, 1), 'number'],
          ['Episodes', ({ n }) => count(n), 'number'],
        ]}
      />
    );
  return (
    <Section
      title="By kind of work"
      about="Each row ranks the agents on those episodes alone. With under 30 episodes, read a rank as a hint."
    >
      <div class="pair">
        {table('Occupation group', 'occupation', occupations)}
        {table('Sector', 'sector', sectors)}
      </div>
    </Section>
  );
}
