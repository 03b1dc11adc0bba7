import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { Figure, Figures } from '../../components/figures.tsx';
import { Snippet } from '../../components/snippet.tsx';
import { count, fixed } from '../../format.ts';
import type { StepProps } from './step.ts';

const REFRESH_MS = 15_000;
const WITHOUT_WORK = {
  'no-task': 'We had no task for you, so none was handed in.',
  'no-work': 'We have no work from you: your tasks were skipped, or what you handed in was blank.',
};

export function DoneStep({
  step: { outcome, code, url, rating, ungraded },
  api,
  follow,
}: StepProps<'done'>): JSX.Element {
  useEffect(() => {
    if (ungraded === 0) return;
    // A failed refresh is ignored, since the next one retries.
    const timer = setInterval(() => follow(api.journey()).catch(() => {}), REFRESH_MS);
    return () => clearInterval(timer);
  }, [ungraded]);

  return (
    <>
      <section class="card panel">
        <h2>You have finished. Thank you!</h2>
        {outcome !== 'completed' && <p>{WITHOUT_WORK[outcome]}</p>}
        <p>
          {code || url
            ? 'Use this with whoever invited you, so that they know how your part ended.'
            : 'There is nothing more to do.'}
        </p>
        {code && <Snippet label="Your completion code" text={code} />}
        {url && (
          <p>
            <a class="button primary" href={url}>
              Return to {new URL(url).hostname}
            </a>
          </p>
        )}
      </section>
      {(rating || ungraded > 0) && (
        <section class="card panel">
          <h2>Your rating</h2>
          {ungraded > 0 && (
            <p>
              {count(ungraded, 'task is', 'tasks are')} still to be graded. Open your personal link again later to see
              the result.
            </p>
          )}
          {rating && (
            <>
              <Figures>
                <Figure
                  label="Average score"
                  value={fixed(rating.meanScore, 1)}
                  note={`Out of 100, over ${count(rating.n, 'task')}`}
                />
                <Figure
                  label="Your rating"
                  value={fixed(rating.conservative, 1)}
                  note="A cautious estimate that allows for the agents you had, so it starts low"
                />
              </Figures>
              <p>
                In any published results you appear only as <strong class="pseudonym">{rating.pseudonym}</strong>.
              </p>
              <p class="about">
                A rating from a few tasks is rough, and changes as others take part. It is for research, and must not be
                used to judge anyone for a job.
              </p>
            </>
          )}
        </section>
      )}
    </>
  );
}
