import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { ApiError } from '../../../../../src/client/index.ts';
import type { StudyClient } from '../../../../../src/client/studies-client.ts';
import type { SubmissionDetail } from '../../../../../src/study/grading/review.ts';
import type { Verdict } from '../../../../../src/task-bank/grading/outcome.ts';
import type { Criterion, Mark, Rubric } from '../../../../../src/task-bank/rubric.ts';
import { Discard, Entry } from '../../../components/form.tsx';
import { Outcome } from '../../../components/notices.tsx';
import { count, fixed } from '../../../format.ts';
import { isSame } from '../../../merge.ts';
import { useAction } from '../../../use-action.ts';
import { useKept } from '../../../use-kept.ts';

type Scored = Extract<Verdict, { kind: 'scored' }>;

/** A mark as it is typed. Its points are empty until the grader has chosen. */
interface DraftMark {
  points: string;
  evidence: string;
}

interface Draft {
  /** The submission's, when the draft was begun. */
  revision: string;
  marks: DraftMark[];
  reason: string;
}

const isOpen = ({ points }: DraftMark): boolean => points === '';
const markOf = ({ points, evidence }: DraftMark): Mark => ({ points: Number(points), evidence: evidence.trim() });

/** Each criterion starts with the operator's own last mark, or else one that both judges agree on. */
function firstDraft({ criteria }: Rubric, { revision, marks: own }: SubmissionDetail, judged: Scored[]): Draft {
  const marks = criteria.map((_, at) => {
    const [first, second] = judged.map((verdict) => verdict.marks[at].points);
    const points = own?.[at].points ?? (first === second ? first : undefined);
    return { points: String(points ?? ''), evidence: own?.[at].evidence ?? '' };
  });
  return { revision, marks, reason: '' };
}

/** As the service will score it, with nothing yet for the open criteria. */
function totalOf({ criteria }: Rubric, marks: DraftMark[]): string {
  const given = marks.reduce((sum, { points }) => sum + Number(points), 0);
  const offered = criteria.reduce((sum, { points }) => sum + Math.max(0, points), 0);
  return `${fixed(Math.min(100, Math.max(0, (100 * given) / offered)), 1)} out of 100`;
}

interface Props {
  rubric: Rubric;
  submission: SubmissionDetail;
  api: StudyClient;
  show(latest: SubmissionDetail): void;
}

export function RubricForm({ rubric, submission, api, show }: Props): JSX.Element {
  const { id, episode, revision } = submission;
  const action = useAction();
  const judged = submission.verdicts.filter((verdict) => verdict.kind === 'scored');
  const notShown = [...new Set(judged.flatMap((verdict) => verdict.notShown ?? []))];

  const [kept, keep, discard] = useKept<Draft | undefined>(`console submission ${id} grade`, undefined);
  const first = firstDraft(rubric, submission, judged);
  const { marks, reason } = kept ?? first;
  const change = (changes: Partial<Draft>): void => keep((last = first) => ({ ...last, ...changes }));
  const isOvertaken = kept !== undefined && kept.revision !== revision;
  const hasLanded = isOvertaken && !marks.some(isOpen) && isSame(marks.map(markOf), submission.marks);
  // It was recorded, but the tab closed before it heard so.
  useEffect(() => void (hasLanded && discard()), [hasLanded]);

  const open = marks.filter(isOpen).length;
  const total = totalOf(rubric, marks);
  const grade = async (): Promise<string> => {
    const question = episode ? `Replace the score of ${fixed(episode.score, 1)} with ${total}?` : `Record ${total}?`;
    if (!confirm(question)) return '';
    const given = { marks: marks.map(markOf), reason: episode && reason.trim() };
    const graded = await api.grade(id, given, revision).catch(async (error) => {
      if (error instanceof ApiError && error.status === 409) show(await api.submission(id));
      throw error;
    });
    show(graded);
    discard();
    if (graded.state !== 'recorded' || !graded.episode)
      throw new Error(`Your grade is kept, but is not on the board yet. ${graded.problem ?? ''}`);
    return `Recorded: ${fixed(graded.episode.score, 1)} out of 100.`;
  };

  return (
    <form class="card panel" onSubmit={action.submit(grade)}>
      <h3>Rubric</h3>
      {judged.length > 0 && (
        <p class="about">{judged.map(({ model, score }) => `${model} gave ${fixed(score, 1)}.`).join(' ')}</p>
      )}
      {notShown.length > 0 && <p class="notice caution">The judges did without {notShown.join(', ')}.</p>}
      {rubric.criteria.map((criterion, at) => (
        <CriterionFields
          at={at}
          criterion={criterion}
          partialCredit={rubric.partialCredit}
          judged={judged}
          mark={marks[at]}
          onChange={(changes) => change({ marks: marks.with(at, { ...marks[at], ...changes }) })}
        />
      ))}
      {isOvertaken && !hasLanded && (
        <p class="notice caution">
          It has been graded since you began{episode && `, and has the score ${fixed(episode.score, 1)}`}. The marks
          above are your own draft, which would replace that grade.
        </p>
      )}
      {episode && (
        <Entry label="Reason for the regrade" hint="It goes into the ledger, for good, and is public with the board.">
          <input
            name="reason"
            required
            value={reason}
            onInput={({ currentTarget }) => change({ reason: currentTarget.value })}
          />
        </Entry>
      )}
      <Outcome action={action} />
      <div class="controls total">
        <button type="submit" class="primary" disabled={action.isBusy || submission.state === 'dropped'}>
          {episode ? 'Regrade' : 'Record the grade'}
        </button>
        <Discard edit={{ hasChanges: kept !== undefined, discard }} />
        <output>
          <strong>{total}</strong>
          {open > 0 && `, with ${count(open, 'criterion', 'criteria')} to go`}
        </output>
      </div>
    </form>
  );
}

interface CriterionProps {
  at: number;
  criterion: Criterion;
  partialCredit: boolean;
  judged: Scored[];
  mark: DraftMark;
  onChange(changes: Partial<DraftMark>): void;
}

function CriterionFields({ at, criterion, partialCredit, judged, mark, onChange }: CriterionProps): JSX.Element {
  const isDisputed = new Set(judged.map(({ marks }) => marks[at].points)).size > 1;
  const name = `marks.${at}.points`;
  const choice = (text: string, points: number): JSX.Element => (
    <label class="tick">
      <input
        type="radio"
        name={name}
        required
        checked={mark.points === String(points)}
        onChange={() => onChange({ points: String(points) })}
      />
      {text} ({points})
    </label>
  );
  return (
    <fieldset class="item">
      <legend>
        {criterion.description} {isDisputed && <span class="tag caution">The judges differ</span>}
      </legend>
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
              name={name}
              step="any"
              required
              min={Math.min(0, criterion.points)}
              max={Math.max(0, criterion.points)}
              value={mark.points}
              onInput={({ currentTarget }) => onChange({ points: currentTarget.value })}
            />
          </Entry>
        ) : (
          <div>
            {choice('True of the work', criterion.points)}
            {choice('Not true', 0)}
          </div>
        )}
        <Entry label="Evidence (optional)">
          <textarea
            name={`marks.${at}.evidence`}
            rows={1}
            value={mark.evidence}
            onInput={({ currentTarget }) => onChange({ evidence: currentTarget.value })}
          />
        </Entry>
      </div>
    </fieldset>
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
