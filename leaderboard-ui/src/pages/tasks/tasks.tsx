import type { JSX } from 'preact';
import type { BoardTasks } from '../../../../src/board/leaderboard/answers/tasks.ts';
import { type PageProps, sliceIn } from '../../api.ts';
import { Choice, Search } from '../../components/controls.tsx';
import { Heading } from '../../components/heading.tsx';
import { Empty, Loaded } from '../../components/loaded.tsx';
import { Pager, pageOf } from '../../components/pager.tsx';
import { Table } from '../../components/table.tsx';
import { count, fixed, signed, span } from '../../format.ts';
import { href, type Query } from '../../location.ts';
import { useLoad } from '../../use-load.ts';
import './tasks.css';

type Task = BoardTasks['entries'][number];

/** A task has a row under each of its occupations. */
type Row = Task & { occupation: Task['occupations'][number] };

const NO_OCCUPATION = { code: '', title: 'No occupation given', group: { code: 'none', title: 'No occupation given' } };

export function TasksPage({ board, api, query }: PageProps): JSX.Element {
  const filters = { ...sliceIn(query), occupation: undefined };
  const load = useLoad(() => api.leaderboard({ ...filters, limit: 0, include: ['tasks'] }), [filters]);
  return (
    <>
      <Heading title="Tasks" board={board}>
        Difficulty is the points that a team loses on a task, against the average one.{' '}
        <a href={href('/method')}>The estimate</a> allows for who did it, and stays near zero until a task has several
        episodes.
      </Heading>
      <Loaded load={load} waiting="Rating the tasks…">
        {({ tasks }) =>
          tasks?.total ? (
            <Catalogue tasks={tasks} query={query} />
          ) : (
            <Empty>
              There are no tasks yet. An operator can{' '}
              <a href={href('/console', { tab: 'tasks' })}>import some in the console</a>.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

function rowsOf({ entries }: BoardTasks): Row[] {
  const rows = entries.flatMap((task) =>
    (task.occupations.length > 0 ? task.occupations : [NO_OCCUPATION]).map((occupation) => ({ ...task, occupation })),
  );
  const orderOf = ({ occupation }: Row): string => occupation.group.code + occupation.code;
  return rows.sort((a, b) => orderOf(a).localeCompare(orderOf(b)) || (b.difficulty ?? -100) - (a.difficulty ?? -100));
}

function Catalogue({ tasks, query }: { tasks: BoardTasks; query: Query }): JSX.Element {
  const all = rowsOf(tasks);
  // The choice follows the visitor to other pages, and may have come from one, so it is always an O*NET code.
  const choices = new Map(
    all.flatMap(({ occupation: { code, title, group } }): [string, string][] => {
      if (!code) return [];
      return code === query.occupation
        ? [
            [group.code, group.title],
            [code, title],
          ]
        : [[group.code, group.title]];
    }),
  );
  const wanted = query.search?.trim().toLowerCase() ?? '';
  const rows = all.filter(
    ({ id, title, occupation, sector }) =>
      occupation.code.startsWith(query.occupation ?? '') &&
      [id, title, occupation.title, sector?.title].join('\n').toLowerCase().includes(wanted),
  );
  const page = pageOf(rows, query);
  const widest = all.reduce((most, { difficulty }) => Math.max(most, Math.abs(difficulty ?? 0)), 5);

  return (
    <>
      <div class="controls">
        <Choice label="Occupation group" name="occupation" query={query} options={[['', 'All'], ...choices]} />
        <Search label="Search" name="search" query={query} />
      </div>
      {rows.length === 0 && <Empty>No task matches.</Empty>}
      <div class="task-lists">
        {[...new Map(page.map(({ occupation }) => [occupation.code, occupation.title]))].map(([code, title]) => (
          <section key={code}>
            <h2>
              {title} {code && !title.includes(code) && <span class="tag">{code}</span>}
            </h2>
            <Table
              label={`Tasks: ${title}`}
              rows={page.filter(({ occupation }) => occupation.code === code)}
              columns={[
                ['Task', (task) => <Name task={task} />],
                ['Difficulty', (task) => <Difficulty task={task} widest={widest} />],
                [
                  'Expected score',
                  ({ expectedScore, interval }) =>
                    expectedScore !== null &&
                    interval && [fixed(expectedScore, 1), <small key="span">{span(interval)}</small>],
                  'number',
                ],
              ]}
            />
          </section>
        ))}
      </div>
      <Pager query={query} total={rows.length} />
      <p class="about">
        {tasks.total > tasks.entries.length && `The ${count(tasks.entries.length)} most used of `}
        {count(tasks.total, 'task')}, each under all of its occupations. The expected score is that of the board’s
        average team, with its 95% interval.
      </p>
      <small class="about">{tasks.credit}</small>
    </>
  );
}

function Name({ task: { title, sector, synthetic, retired, n } }: { task: Task }): JSX.Element {
  return (
    <>
      <span class="name">{title}</span> {synthetic && <span class="tag caution">Synthetic</span>}{' '}
      {retired && <span class="tag">Retired</span>}
      <small>{[sector?.title, n > 0 && count(n, 'episode')].filter(Boolean).join(' · ')}</small>
    </>
  );
}

function Difficulty({ task: { difficulty }, widest }: { task: Task; widest: number }): JSX.Element {
  if (difficulty === null) return <small>No episodes yet</small>;
  return (
    <span class="difficulty">
      <span class="scale">
        <span
          class={difficulty > 0 ? 'harder' : 'easier'}
          style={{ width: `${(50 * Math.abs(difficulty)) / widest}%` }}
        />
      </span>
      <span>{signed(difficulty, 1)}</span>
    </span>
  );
}
