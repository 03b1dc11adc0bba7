import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { ApiError } from '../../../../../src/client/index.ts';
import type { SubmissionDetail, SubmissionSummary } from '../../../../../src/study/grading/review.ts';
import type { NamedFile } from '../../../../../src/task-bank/documents/named-file.ts';
import { EpisodeLink } from '../../../components/episode-link.tsx';
import { FileList } from '../../../components/file-list.tsx';
import { Disclosure } from '../../../components/form.tsx';
import { Loaded } from '../../../components/loaded.tsx';
import { Outcome } from '../../../components/notices.tsx';
import { fixed } from '../../../format.ts';
import { saveFile } from '../../../save-file.ts';
import { useAction } from '../../../use-action.ts';
import { useLoad } from '../../../use-load.ts';
import { RubricForm } from './rubric-form.tsx';
import { agentName, type StudyProps, studyHref } from './study-props.ts';

const REFRESH_MS = 2_000;
const GRADED_BY = {
  judges: 'Graded by the judges',
  operator: 'Graded by you',
  workspace: 'Scored by the workspace',
  undelivered: 'Blank files',
  check: "Scored by the task's check",
};

export function SubmissionState({
  submission: { state, gradedBy, episode },
}: {
  submission: SubmissionSummary;
}): JSX.Element {
  if (state === 'dropped' || episode?.isVoid) return <span class="tag">Void</span>;
  if (state === 'review') return <span class="tag caution">Waiting for you</span>;
  return state === 'recorded' && gradedBy ? (
    <span class="tag good">{GRADED_BY[gradedBy]}</span>
  ) : (
    <span class="tag">In the queue</span>
  );
}

export function SubmissionView({ id, ...props }: StudyProps & { id: string }): JSX.Element {
  const load = useLoad(() => props.api.submission(id), [id]);
  const [latest, show] = useState<SubmissionDetail>();
  const shown = latest ?? load.data;
  useEffect(() => {
    if (shown?.state !== 'queued') return;
    let isWanted = true;
    // A failed refresh is ignored, since the next one retries.
    const refresh = (): Promise<unknown> =>
      props.api.submission(id).then(
        (next) => isWanted && show(next),
        () => {},
      );
    const timer = setInterval(refresh, REFRESH_MS);
    return () => {
      isWanted = false;
      clearInterval(timer);
    };
  }, [shown]);

  return (
    <Loaded load={{ ...load, data: shown }}>
      {(submission) => (
        <>
          <Work {...props} submission={submission} show={show} />
          {!submission.content.live && !submission.isChecked && (
            <Grade {...props} submission={submission} show={show} />
          )}
          <a href={studyHref(props.study.definition.id, { view: 'grading' })}>All submissions</a>
        </>
      )}
    </Loaded>
  );
}

type Props = StudyProps & { submission: SubmissionDetail; show(latest: SubmissionDetail): void };

function Work({ study, api, submission, show }: Props): JSX.Element {
  const { id, canRetry, content, uploads, episode, problem, verdicts, satisfaction, comment, release } = submission;
  const hosting = [release?.agentVersion && `version ${release.agentVersion}`, release?.model]
    .filter(Boolean)
    .join(', ');
  const action = useAction();
  const download = async ({ name, hash }: NamedFile): Promise<string> => {
    saveFile(name, await api.file(id, hash));
    return '';
  };
  const filesOf = (files: NamedFile[]): JSX.Element => (
    <FileList
      files={files}
      verb="Download"
      isBusy={action.isBusy}
      onPress={(file) => action.run(() => download(file))}
    />
  );
  const retry = async (): Promise<string> => {
    try {
      show(await api.retry(id));
      return '';
    } catch (error) {
      if (error instanceof ApiError && error.status === 409) show(await api.submission(id));
      throw error;
    }
  };

  return (
    <section class="card panel">
      <h3>
        {content.title} <SubmissionState submission={submission} />
      </h3>
      {episode && (
        <p>
          <EpisodeLink number={episode.number} board={study.definition.id}>
            Episode {episode.number}
          </EpisodeLink>{' '}
          has the score <strong>{fixed(episode.score, 1)}</strong>.
        </p>
      )}
      {problem && <p class="notice caution">{problem}</p>}
      {filesOf(uploads.filter(({ kind }) => kind === 'deliverable'))}
      <Disclosure summary="The task, and what only graders are told">
        <p class="verbatim">{content.prompt}</p>
        {filesOf(content.referenceFiles)}
        {content.graderInformation && <p class="notice verbatim">{content.graderInformation}</p>}
      </Disclosure>
      <Disclosure summary="The agent and the log (best left closed until you have graded)">
        <p>
          Worker <code>{submission.worker}</code> worked with {agentName(study, submission.agent)}
          {hosting && ` (hosted here: ${hosting})`}. {satisfaction && `Satisfaction: ${satisfaction} of 5.`}{' '}
          {comment && <q>{comment}</q>}
        </p>
        {filesOf(uploads.filter(({ kind }) => kind === 'log'))}
      </Disclosure>
      {verdicts.map(
        (verdict) =>
          verdict.kind === 'failed' && (
            <Disclosure key={verdict.model} summary={`The reply of ${verdict.model}`}>
              <pre>{verdict.reply || '(empty)'}</pre>
            </Disclosure>
          ),
      )}
      <Outcome action={action} />
      {canRetry && (
        <div class="controls">
          <button type="button" disabled={action.isBusy} onClick={() => action.run(retry)}>
            Send back to the queue
          </button>
        </div>
      )}
    </section>
  );
}

function Grade({ api, submission, show }: Props): JSX.Element {
  // Opening a rubric freezes it, so one that might yet be written or edited is opened only on request.
  const [isAsked, setIsAsked] = useState(false);
  const isOpen = isAsked || Boolean(submission.marks ?? submission.content.rubric ?? submission.verdicts[0]);
  const rubric = useLoad(async () => (isOpen ? api.rubric(submission.id) : undefined), [isOpen]);
  if (isOpen)
    return (
      <Loaded load={rubric}>
        {(frozen) => frozen && <RubricForm rubric={frozen} submission={submission} api={api} show={show} />}
      </Loaded>
    );
  return (
    <section class="card panel">
      <p>
        This task came without a rubric. Grading freezes the one that it has under Tasks, or else the standard four
        categories, for every submission of this version.
      </p>
      <div class="controls">
        <button type="button" class="primary" onClick={() => setIsAsked(true)}>
          Start grading
        </button>
      </div>
    </section>
  );
}
