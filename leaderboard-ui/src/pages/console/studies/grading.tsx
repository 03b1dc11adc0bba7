import type { JSX } from 'preact';
import { EpisodeLink } from '../../../components/episode-link.tsx';
import { Empty, Loaded } from '../../../components/loaded.tsx';
import { Pager, pageOf } from '../../../components/pager.tsx';
import { Table } from '../../../components/table.tsx';
import { day, fixed } from '../../../format.ts';
import { useLoad } from '../../../use-load.ts';
import { type StudyProps, studyHref } from './study-props.ts';
import { SubmissionState, SubmissionView } from './submission.tsx';

export function GradingView(props: StudyProps): JSX.Element {
  const id = props.query.submission;
  return id ? <SubmissionView key={id} {...props} id={id} /> : <Submissions {...props} />;
}

function Submissions({ study, api, query }: StudyProps): JSX.Element {
  const load = useLoad(() => api.submissions(), []);
  return (
    <Loaded load={load}>
      {(all) => {
        if (all.length === 0) return <Empty>Nothing has been handed in yet.</Empty>;
        const waitingFirst = all.toSorted((a, b) => Number(b.state === 'review') - Number(a.state === 'review'));
        return (
          <>
            <Table
              label="Submissions"
              rows={pageOf(waitingFirst, query)}
              columns={[
                [
                  'Submission',
                  ({ id, taskTitle }) => (
                    <>
                      <a class="name" href={studyHref(study.definition.id, { view: 'grading', submission: id })}>
                        {taskTitle}
                      </a>{' '}
                      <small class="pseudonym">{id}</small>
                    </>
                  ),
                ],
                ['Handed in', ({ submittedAt }) => day(submittedAt)],
                [
                  'State',
                  (submission) => (
                    <>
                      <SubmissionState submission={submission} /> <small>{submission.problem}</small>
                    </>
                  ),
                ],
                ['Judges', ({ judgeScores }) => judgeScores.map((score) => fixed(score, 1)).join(' and '), 'number'],
                [
                  'Episode',
                  ({ episode }) => episode && <EpisodeLink number={episode.number} board={study.definition.id} />,
                  'number',
                ],
                ['Score', ({ episode }) => episode && fixed(episode.score, 1), 'number'],
              ]}
            />
            <Pager query={query} total={all.length} />
          </>
        );
      }}
    </Loaded>
  );
}
