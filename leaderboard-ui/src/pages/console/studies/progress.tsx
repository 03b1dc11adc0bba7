import type { JSX } from 'preact';
import type { StudyProgress } from '../../../../../src/study/reports/progress.ts';
import { Figure, Figures, Section } from '../../../components/figures.tsx';
import { Disclosure } from '../../../components/form.tsx';
import { Loaded } from '../../../components/loaded.tsx';
import { type Column, Table } from '../../../components/table.tsx';
import { count, fixed } from '../../../format.ts';
import { useLoad } from '../../../use-load.ts';
import { agentName, type StudyProps, studyHref } from './study-props.ts';

type Counts = Omit<StudyProgress['tasks'][number], 'id' | 'title'>;

const COUNT_COLUMNS: Column<Counts>[] = [
  ['Assigned', ({ assigned }) => assigned, 'number'],
  ['Under way', ({ open }) => open, 'number'],
  ['Handed in', ({ submitted }) => submitted, 'number'],
  ['Skipped', ({ skipped }) => skipped, 'number'],
  ['Abandoned', ({ abandoned }) => abandoned, 'number'],
  ['Mean score', ({ meanScore }) => (meanScore === null ? '–' : fixed(meanScore, 1)), 'number'],
];

export function ProgressView({ study, api }: StudyProps): JSX.Element {
  const load = useLoad(() => api.progress(), []);
  return (
    <Loaded load={load}>
      {({ workers, submissions, undelivered, judges, agents, groups, tasks, skips }) => (
        <>
          <Figures>
            <Figure
              label="Workers"
              value={count(workers.active + workers.finished)}
              note={`${workers.finished} finished, ${workers.invited} yet to start, ${workers.withdrawn} withdrawn, ${workers.excluded} excluded`}
            />
            <Figure
              label="Episodes"
              value={count(agents.reduce((total, { counted }) => total + counted, 0))}
              note={`${undelivered} with blank files, scored 0`}
            />
            <Figure
              label="In the queue"
              value={count(submissions.queued)}
              note={judges.length > 0 ? `Judges: ${judges.join(', ')}` : 'No judges are set, so you grade'}
            />
            <Figure
              label="Waiting for you"
              value={count(submissions.review)}
              note={<a href={studyHref(study.definition.id, { view: 'grading' })}>Go to grading</a>}
            />
          </Figures>
          <Section
            title="Agents"
            about="Only work that is handed in is scored, so an agent that people often skip or abandon looks better than it is. A task that is untouched for 48 hours counts as abandoned."
          >
            <Table
              label="Agents"
              rows={agents}
              columns={[
                ['Agent', ({ id }) => agentName(study, id)],
                ...COUNT_COLUMNS,
                ['Satisfaction, 1–5', ({ meanSatisfaction: mean }) => (mean === null ? '–' : fixed(mean, 1)), 'number'],
              ]}
            />
            {skips.length > 0 && (
              <Disclosure summary={`Reasons for ${count(skips.length, 'skip')}`}>
                <Table
                  label="Skips"
                  rows={skips}
                  columns={[
                    ['Agent', ({ agent }) => agentName(study, agent)],
                    ['Task', ({ task }) => tasks.find(({ id }) => id === task)?.title ?? task],
                    ['Reason', ({ reason }) => reason],
                  ]}
                />
              </Disclosure>
            )}
          </Section>
          <Section title="Coverage" about="A worker runs out of tasks when their group has fewer than the quota.">
            <Table
              label="Occupation groups"
              rows={groups}
              columns={[
                [
                  'Occupation group',
                  (group) => (
                    <>
                      {group.title}{' '}
                      {group.workers > 0 && group.tasks < study.definition.quota && (
                        <span class="tag caution">Few tasks</span>
                      )}
                    </>
                  ),
                ],
                ['Workers', (group) => group.workers, 'number'],
                ['Tasks', (group) => group.tasks, 'number'],
                ['Episodes', (group) => group.counted, 'number'],
              ]}
            />
            <Disclosure summary={`Each of the ${count(tasks.length, 'task')}`}>
              <Table label="Tasks" rows={tasks} columns={[['Task', ({ title }) => title], ...COUNT_COLUMNS]} />
            </Disclosure>
          </Section>
        </>
      )}
    </Loaded>
  );
}
