import type { JSX } from 'preact';
import { type AgentReport, ApiError } from '../../../../src/client/index.ts';
import type { Weaknesses } from '../../../../src/evidence/weaknesses.ts';
import { type PageProps, storedKey } from '../../api.ts';
import { EpisodeLink } from '../../components/episode-link.tsx';
import { Section } from '../../components/figures.tsx';
import { Empty, Failure } from '../../components/loaded.tsx';
import { Table } from '../../components/table.tsx';
import { count, fixed, span } from '../../format.ts';
import { useLoad } from '../../use-load.ts';

type Row = Weaknesses['tasks'][number];

const GROUPS = [
  { key: 'categories', title: 'Rubric categories', noun: 'Category', unit: '% of points' },
  { key: 'checks', title: 'Checks', noun: 'Check', unit: 'score' },
  { key: 'failures', title: 'Kinds of failure', noun: 'Failure', unit: '% of episodes' },
  { key: 'tasks', title: 'Tasks', noun: 'Task', unit: 'score' },
] as const;

/** Only the agent's vendor and the operator get an answer. For anyone else there is no such section. */
export function WhatToImprove({ api, agent }: Pick<PageProps, 'api'> & { agent: AgentReport }): JSX.Element | null {
  const load = useLoad(async () => (storedKey() ? api.weaknesses(agent.id) : undefined), []);
  const { data: found, error } = load;
  if (error ? error instanceof ApiError && error.status === 403 : !found) return null;
  const groups = GROUPS.filter(({ key }) => found?.[key].length);
  return (
    <Section
      title="What to improve"
      about="Only its vendor and the operator see this. The field is the other agents, on the tasks that this one has done. Figures are plain averages with 95% intervals, and the furthest behind come first."
    >
      {error && <Failure load={load} />}
      {found && groups.length === 0 && <Empty>This needs counted episodes that have a task or marks.</Empty>}
      {groups.map(({ key, title, noun, unit }) => (
        <div key={key}>
          <h3>{title}</h3>
          <Table
            label={`${title}, against the field`}
            rows={found?.[key] ?? []}
            columns={[
              [noun, ({ name }) => name],
              ['Against the field', (row) => <Gap row={row} />],
              [`This agent, ${unit}`, ({ own }) => <Estimate of={own} />, 'number'],
              [`The field, ${unit}`, ({ field }) => field && <Estimate of={field} />, 'number'],
              [
                'Worst episodes',
                ({ episodes }) =>
                  episodes.map((number, at) => [at > 0 && ', ', <EpisodeLink key={number} number={number} />]),
              ],
            ]}
          />
        </div>
      ))}
    </Section>
  );
}

function Gap({ row: { behindBy, isClear } }: { row: Row }): JSX.Element {
  if (behindBy === null) return <small>Too few to compare</small>;
  const size = fixed(Math.abs(behindBy), 1);
  if (Number(size) === 0) return <span>Level</span>;
  return (
    <>
      <span class={isClear && behindBy > 0 ? 'tag caution' : undefined}>
        {size} {behindBy > 0 ? 'behind' : 'ahead'}
      </span>
      {!isClear && <small>Intervals overlap</small>}
    </>
  );
}

function Estimate({ of: { value, interval, n } }: { of: Row['own'] }): JSX.Element {
  return (
    <>
      {fixed(value, 1)}
      <small>
        {span(interval)}, {count(n, 'episode')}
      </small>
    </>
  );
}
