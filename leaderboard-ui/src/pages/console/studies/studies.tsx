import type { JSX } from 'preact';
import type { NewStudy } from '../../../../../src/study/studies/definition.ts';
import type { StudyView } from '../../../../../src/study/studies/studies.ts';
import { client } from '../../../api.ts';
import { Tabs } from '../../../components/controls.tsx';
import { Empty, Loaded } from '../../../components/loaded.tsx';
import { Table } from '../../../components/table.tsx';
import { day } from '../../../format.ts';
import { href, type Query } from '../../../location.ts';
import { useEdit } from '../../../use-edit.ts';
import { useLoad } from '../../../use-load.ts';
import { GradingView } from './grading.tsx';
import { ProgressView } from './progress.tsx';
import { ResultsView } from './results.tsx';
import { BLANK_STUDY, StudyForm } from './study-form.tsx';
import { type StudyProps, studyHref } from './study-props.ts';
import { withTidySurvey } from './survey-editor.tsx';
import { SurveysView } from './surveys.tsx';
import { WorkersView } from './workers.tsx';
import './studies.css';

const VIEWS = {
  progress: { text: 'Progress', View: ProgressView },
  workers: { text: 'Workers', View: WorkersView },
  grading: { text: 'Grading', View: GradingView },
  surveys: { text: 'Surveys', View: SurveysView },
  results: { text: 'Publish and export', View: ResultsView },
  edit: { text: 'Edit', View: EditView },
};

export function Studies({ query }: { query: Query }): JSX.Element {
  return (
    <div class="studies">
      {query.study ? (
        <Study key={query.study} id={query.study} query={query} />
      ) : query.view === 'new' ? (
        <NewStudyView />
      ) : (
        <StudyList />
      )}
    </div>
  );
}

function Status({ study: { closed, published } }: { study: StudyView }): JSX.Element {
  return (
    <>
      <span class={closed ? 'tag' : 'tag good'}>{closed ? 'Closed' : 'Open'}</span>{' '}
      <span class="tag">{published ? 'Published' : 'Private board'}</span>
    </>
  );
}

function StudyList(): JSX.Element {
  const studies = useLoad(() => client.studies.list(), []);
  return (
    <>
      <div class="controls">
        <a class="button primary" href={href('/console', { tab: 'studies', view: 'new' })}>
          New study
        </a>
      </div>
      <Loaded load={studies}>
        {(rows) =>
          rows.length === 0 ? (
            <Empty>
              No studies yet. A study matches workers to tasks and agents, grades their work, and rates them.
            </Empty>
          ) : (
            <Table
              label="Studies"
              rows={rows}
              columns={[
                [
                  'Study',
                  ({ definition: { id, title } }) => (
                    <a class="name" href={studyHref(id)}>
                      {title}
                    </a>
                  ),
                ],
                ['Status', (study) => <Status study={study} />],
                ['Agents', ({ definition }) => definition.agents.length, 'number'],
                ['Created', ({ createdAt }) => day(createdAt)],
              ]}
            />
          )
        }
      </Loaded>
    </>
  );
}

function Study({ id, query }: { id: string; query: Query }): JSX.Element {
  const api = client.studies.study(id);
  const load = useLoad(() => api.get(), [id]);
  const current = Object.hasOwn(VIEWS, query.view ?? '') ? (query.view as keyof typeof VIEWS) : 'progress';
  const { View } = VIEWS[current];
  const tabs = Object.entries(VIEWS).map(([view, { text }]) => ({
    text,
    to: studyHref(id, { view }),
    isCurrent: view === current,
  }));
  return (
    <Loaded load={load}>
      {(study) => (
        <>
          <h2 class="study-title">
            {study.definition.title} <Status study={study} />
          </h2>
          <Tabs label="Study" tabs={tabs} />
          <View study={study} api={api} query={query} reload={load.reload} />
        </>
      )}
    </Loaded>
  );
}

function NewStudyView(): JSX.Element {
  const edit = useEdit('console new study', BLANK_STUDY);
  const create = async (): Promise<string> => {
    const { definition } = await edit.save(BLANK_STUDY, (study) => client.studies.create(withTidySurvey(study)));
    // A full load, so that the site learns of the new board.
    location.assign(studyHref(definition.id, { view: 'workers' }));
    return 'Created.';
  };
  return <StudyForm edit={edit} save={create} />;
}

function EditView({ study, api, reload }: StudyProps): JSX.Element {
  const edit = useEdit<NewStudy>(`console study ${study.definition.id} definition`, study.definition);
  const save = async (): Promise<string> => {
    const { definition, revision } = await api.get();
    await edit.save(definition, (merged) => api.update(withTidySurvey(merged), revision));
    reload();
    return 'Saved.';
  };
  return <StudyForm existing edit={edit} save={save} onDiscard={reload} />;
}
