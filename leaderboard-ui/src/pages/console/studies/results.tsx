import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { StudyStatus } from '../../../../../src/study/studies/studies.ts';
import { Outcome } from '../../../components/notices.tsx';
import { href } from '../../../location.ts';
import { saveFile } from '../../../save-file.ts';
import { useAction } from '../../../use-action.ts';
import type { StudyProps } from './study-props.ts';

export function ResultsView({ study: { definition, closed, published }, api, reload }: StudyProps): JSX.Element {
  const action = useAction(reload);
  const [withText, setWithText] = useState(false);
  const set = (status: StudyStatus, done: string): Promise<void> =>
    action.run(() => api.setStatus(status).then(() => done));
  const save = (name: string, file: Promise<Blob>): Promise<void> =>
    action.run(async () => {
      saveFile(`${definition.id}-${name}`, await file);
      return '';
    });
  const publish = (): void => {
    if (closed || confirm('The study is still open, and ranks can sway its workers. Publish all the same?'))
      set({ published: true }, 'The board is public.');
  };

  return (
    <>
      <Outcome action={action} />
      <div class="pair">
        <section class="card panel">
          <h3>Close</h3>
          <p class="about">
            A closed study enrols nobody and gives out no more tasks. Workers can still hand in what they have, and
            finish.
          </p>
          <div class="controls">
            <button
              type="button"
              onClick={() => set({ closed: !closed }, closed ? 'The study is open.' : 'The study is closed.')}
            >
              {closed ? 'Reopen the study' : 'Close the study'}
            </button>
          </div>
        </section>
        <section class="card panel">
          <h3>Publish</h3>
          <p class="about">
            Until then only operators can see <a href={href('/', { board: definition.id })}>its leaderboard</a>. Workers
            appear under pseudonyms.
            {definition.feeds && (
              <>
                {' '}
                Publishing also adds its episodes to{' '}
                <a href={href('/', { board: definition.feeds })}>{definition.feeds}</a>, for good.
              </>
            )}
          </p>
          <div class="controls">
            <button
              type="button"
              onClick={published ? () => set({ published: false }, 'The board is private.') : publish}
            >
              {published ? 'Make the board private' : 'Publish the board'}
            </button>
          </div>
        </section>
        <section class="card panel">
          <h3>Research data</h3>
          <p class="about">Assignments, scores, marks, effort and survey answers, as CSV tables without identities.</p>
          <label class="tick">
            <input type="checkbox" checked={withText} onChange={() => setWithText(!withText)} />
            Add free text, which can name people
          </label>
          <div class="controls">
            <button type="button" onClick={() => save('research.zip', api.researchData({ withText }))}>
              Download the research data
            </button>
          </div>
        </section>
        <section class="card panel">
          <h3>Payments</h3>
          <p class="about">
            Each worker's name or participant id, and how many tasks they handed in. It has no scores or answers.
          </p>
          <div class="controls">
            <button type="button" onClick={() => save('payments.csv', api.payments())}>
              Download the payment list
            </button>
          </div>
        </section>
      </div>
    </>
  );
}
