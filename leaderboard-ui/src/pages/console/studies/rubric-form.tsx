import type { JSX } from 'preact';
import type { StudyClient } from '../../../../../src/client/studies-client.ts';
import type { SubmissionDetail } from '../../../../../src/study/grading/review.ts';
import type { Criterion, Mark, Rubric } from '../../../../../src/task-bank/rubric.ts';
import { Entry } from '../../../components/form.tsx';
import { Outcome } from '../../../components/notices.tsx';
import { fixed } from '../../../format.ts';
import { useAction } from '../../../use-action.ts';

interface Props {
  rubric: Rubric;
  submission: SubmissionDetail;
  api: StudyClient;
  onGraded(): void;
}

export function RubricForm({ rubric: { criteria, partialCredit }, submission, api, onGraded }: Props): JSX.Element {
  const action = useAction(onGraded);
  const judged = submission.verdicts.filter((verdict) => verdict.kind === 'scored');
  const notShown = [...new Set(judged.flatMap((verdict) => verdict.notShown ?? []))];
  const grade = async (fields: Record<string, string>): Promise<string> => {
    const marks = criteria.map((_, at) => ({
      points: Number(fields[`points-${at}`] ?? 0),
      evidence: fields[`note-${at}`],
    }));
    const { state, episode, problem } = await api.grade(submission.id, { marks, reason: fields.reason });
    if (state !== 'recorded' || !episode)
      throw new Error(`Your grade is kept, but is not on the board yet. ${problem ?? ''}`);
    return `Recorded: ${fixed(episode.score, 1)} out of 100.`;
  };
  /** The operator's own last mark, or else one that both judges agree on. */
  const startOf = (at: number): Partial<Mark> => {
    const [first, second] = judged.map(({ marks }) => marks[at].points);
    return submission.marks?.[at] ?? { points: first === second ? first : undefined };
  };

  return (
    <form class="card panel" onSubmit={action.submit(grade)}>
      <h3>Rubric</h3>
      {judged.length > 0 && (
        <p class="about">{judged.map(({ model, score }) => `${model} gave ${fixed(score, 1)}.`).join(' ')}</p>
      )}
      {notShown.length > 0 && <p class="notice caution">The judges did without {notShown.join(', ')}.</p>}
      {criteria.map((criterion, at) => (
        <fieldset class="item">
          <legend>{criterion.description}</legend>
          <Guidance criterion={criterion} />
          {judged.map(({ model, marks }) => (
            <p key={model} class="judged">
              <strong>
                {model}: {marks[at].points}
              </strong>{' '}
              {marks[at].evidence}
            </p>
          ))}
          <div class="mark">
            {partialCredit ? (
              <Entry label={`Points, 0 to ${criterion.points}`}>
                <input
                  type="number"
                  name={`points-${at}`}
                  step="any"
                  required
                  min={Math.min(0, criterion.points)}
                  max={Math.max(0, criterion.points)}
                  defaultValue={startOf(at).points}
                />
              </Entry>
            ) : (
              <label class="tick">
                <input
                  type="checkbox"
                  name={`points-${at}`}
                  value={criterion.points}
                  defaultChecked={Boolean(startOf(at).points)}
                />
                True of the work ({criterion.points})
              </label>
            )}
            <Entry label="Evidence (optional)">
              <input name={`note-${at}`} defaultValue={startOf(at).evidence} />
            </Entry>
          </div>
        </fieldset>
      ))}
      {submission.episode && (
        <Entry label="Reason for the regrade" hint="It goes into the ledger, for good, and is public with the board.">
          <input name="reason" required />
        </Entry>
      )}
      <Outcome action={action} />
      <div class="controls">
        <button type="submit" class="primary" disabled={action.isBusy || submission.state === 'dropped'}>
          {submission.episode ? 'Regrade' : 'Record the grade'}
        </button>
      </div>
    </form>
  );
}

function Guidance({ criterion: { category, expected, method, points } }: { criterion: Criterion }): JSX.Element {
  const parts = [
    category,
    points < 0 && 'A penalty',
    expected && `Expected: ${expected}`,
    method && `To check: ${method}`,
  ];
  return <small>{parts.filter(Boolean).join(' · ')}</small>;
}
