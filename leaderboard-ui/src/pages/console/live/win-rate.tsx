import type { JSX } from 'preact';
import { client } from '../../../api.ts';
import { Section, Share } from '../../../components/figures.tsx';
import { Empty, Loaded } from '../../../components/loaded.tsx';
import { Table } from '../../../components/table.tsx';
import { count, percent } from '../../../format.ts';
import { useLoad } from '../../../use-load.ts';

export function WinRate(): JSX.Element {
  const rates = useLoad(() => client.live.winRate(), []);
  return (
    <Section
      title="Blind win rate"
      about="After a session, a person may choose between the team’s result and that of an agent alone, without being told which is which. A tie is half a win. Sessions on one case count as one observation in the interval."
    >
      <Loaded load={rates}>
        {({ all, agents }) =>
          all ? (
            <Table
              label="Blind choices by agent"
              rows={agents.length > 1 ? [...agents, { ...all, agent: 'All agents' }] : agents}
              columns={[
                ['Agent', ({ agent }) => agent],
                ['The team wins', ({ winRate }) => <Share share={winRate}>{percent(winRate)}</Share>],
                ['95% interval', ({ interval }) => interval.map(percent).join(' to '), 'number'],
                ['Chose the team', ({ team }) => count(team), 'number'],
                ['Ties', ({ tie }) => count(tie), 'number'],
                ['Chose the agent alone', ({ autonomous }) => count(autonomous), 'number'],
              ]}
            />
          ) : (
            <Empty>Nobody has made a blind choice yet.</Empty>
          )
        }
      </Loaded>
    </Section>
  );
}
