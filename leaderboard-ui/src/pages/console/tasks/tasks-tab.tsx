import type { JSX } from 'preact';
import type { TaskSummary } from '../../../../../src/task-bank/task.ts';
import { client, type PageProps } from '../../../api.ts';
import { Search } from '../../../components/controls.tsx';
import { Empty, Loaded } from '../../../components/loaded.tsx';
import { Pager, pageOf } from '../../../components/pager.tsx';
import { Table } from '../../../components/table.tsx';
import { href, type Query } from '../../../location.ts';
import { useLoad } from '../../../use-load.ts';
import { TaskImport } from '../import/task-import.tsx';
import { TaskTags, TaskView } from './task-view.tsx';
import './tasks-tab.css';

export function TasksTab({ query }: PageProps): JSX.Element {
  const bank = useLoad(() => client.taskBank.tasks(), [query.task]);
  return (
    <Loaded load={bank}>
      {({ tasks, occupations, judges }) =>
        query.task ? (
          <TaskView key={query.task} id={query.task} query={query} occupations={occupations} writer={judges[0]} />
        ) : (
          <>
            <TaskImport onDone={bank.reload} />
            <p class="about">
              {judges.length > 0
                ? `The judges are ${judges.join(' and ')}.`
                : 'No judges are set up, so you grade each submission against its rubric.'}
            </p>
            <TaskList tasks={tasks} titles={occupations} query={query} />
          </>
        )
      }
    </Loaded>
  );
}

function TaskList({
  tasks,
  titles,
  query,
}: {
  tasks: TaskSummary[];
  titles: Record<string, string>;
  query: Query;
}): JSX.Element {
  if (tasks.length === 0) {
    return <Empty>There are no tasks yet. Import your own, or add the six synthetic samples.</Empty>;
  }
  const wanted = query.search?.trim().toLowerCase() ?? '';
  const found = tasks
    .filter(({ id, title, occupations }) =>
      [id, title, ...occupations, ...occupations.map((code) => titles[code])].join('\n').toLowerCase().includes(wanted),
    )
    .sort((a, b) => a.title.localeCompare(b.title));
  return (
    <>
      <div class="controls">
        <Search label="Search" name="search" query={query} />
      </div>
      <Table
        label="Tasks"
        rows={pageOf(found, query)}
        columns={[
          [
            'Task',
            (task) => (
              <>
                <a class="name" href={href('/console', { tab: 'tasks', task: task.id })}>
                  {task.title}
                </a>{' '}
                <TaskTags task={task} />
                <small>{task.id}</small>
              </>
            ),
          ],
          [
            'Occupations',
            ({ occupations }) =>
              occupations.map((code) => (
                <div>
                  {titles[code]} <small>{code}</small>
                </div>
              )),
          ],
          ['Version', ({ version }) => version, 'number'],
        ]}
      />
      <Pager query={query} total={found.length} />
    </>
  );
}
