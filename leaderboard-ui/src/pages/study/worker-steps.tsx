import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { WorkerClient } from '../../../../src/client/worker-client.ts';
import type { Journey } from '../../../../src/study/participation/journey.ts';
import { Disclosure } from '../../components/form.tsx';
import { Heading } from '../../components/heading.tsx';
import { Outcome } from '../../components/notices.tsx';
import { Snippet } from '../../components/snippet.tsx';
import { useAction } from '../../use-action.ts';
import { useLoad } from '../../use-load.ts';
import { BetweenStep } from './between.tsx';
import { ConsentForm } from './consent.tsx';
import { DoneStep } from './done.tsx';
import { LoadedLink } from './loaded-link.tsx';
import { OccupationStep } from './occupation.tsx';
import type { StepProps } from './step.ts';
import { SurveyStep } from './survey.tsx';
import { TaskStep } from './task.tsx';
import { keepToken, personalPath } from './tokens.ts';

/** Changes when the worker moves to another screen, but not on an upload. */
const screenKey = ({ step }: Journey): string =>
  [step.kind, 'position' in step && step.position, 'moment' in step && step.moment].join();

export function WorkerSteps({ token, onWithdrawn }: { token: string; onWithdrawn(): void }): JSX.Element {
  const api = new WorkerClient({ url: '', key: token });
  const first = useLoad(() => api.journey(), []);
  const [latest, setLatest] = useState<Journey>();
  useEffect(() => keepToken(token), [token]);
  useEffect(() => {
    scrollTo(0, 0);
    document.querySelector('main')?.focus({ preventScroll: true });
  }, [latest && screenKey(latest)]);

  const follow = async (request: Promise<Journey>): Promise<string> => {
    setLatest(await request);
    return '';
  };
  return (
    <LoadedLink load={{ ...first, data: latest ?? first.data }}>
      {(journey) => (
        <>
          <Heading title={journey.title} />
          <ProgressSteps journey={journey} />
          <Step key={screenKey(journey)} journey={journey} api={api} follow={follow} />
          <aside class="ways-out" aria-label="Taking a break or withdrawing">
            <Disclosure summary="Come back later">
              <p>
                Each step and file is saved as you go. Keep this link to return, on any device. It is for you alone.
              </p>
              <Snippet label="Your personal link" text={location.origin + personalPath(token)} />
            </Disclosure>
            <Withdrawal withdraw={() => api.withdraw().then(onWithdrawn)} />
          </aside>
        </>
      )}
    </LoadedLink>
  );
}

function Step(props: Omit<StepProps<never>, 'step'>): JSX.Element {
  const { journey, api, follow } = props;
  const { step } = journey;
  switch (step.kind) {
    case 'consent': {
      const { text, version } = step.consent;
      return (
        <ConsentForm
          text={text}
          quota={journey.quota}
          isRenewal={step.isRenewal}
          agree={() => follow(api.consent(version))}
        />
      );
    }
    case 'occupation':
      return <OccupationStep api={api} choose={(code) => follow(api.chooseOccupation(code))} />;
    case 'survey':
      return <SurveyStep {...props} step={step} />;
    case 'between':
      return <BetweenStep {...props} step={step} />;
    case 'task':
      return <TaskStep {...props} step={step} />;
    case 'done':
      return <DoneStep {...props} step={step} />;
    case 'closed':
      return <p class="notice">This study has closed. Thank you for your interest.</p>;
    case 'excluded':
      return (
        <p class="notice">The organisers have ended your part in this study. Please ask them if you have questions.</p>
      );
  }
}

function ProgressSteps({ journey: { step, submitted, quota } }: { journey: Journey }): JSX.Element | null {
  const survey = step.kind === 'survey' && step.moment === 'after' ? 3 : 1;
  const current = { consent: 0, occupation: 1, survey, between: 2, task: 2, done: 4, closed: -1, excluded: -1 }[
    step.kind
  ];
  if (current < 0) return null;
  return (
    <ol class="stages" aria-label="Your progress">
      {['Consent', 'About you', `Tasks ${submitted}/${quota}`, 'Finish'].map((name, at) => (
        <li key={name} class={at <= current ? 'reached' : undefined} aria-current={at === current ? 'step' : undefined}>
          {name}
        </li>
      ))}
    </ol>
  );
}

function Withdrawal({ withdraw }: { withdraw(): Promise<void> }): JSX.Element {
  const action = useAction();
  return (
    <Disclosure summary="Withdraw from the study">
      <form onSubmit={action.submit(() => withdraw().then(() => ''))}>
        <p>
          This erases your name, your answers and your files, and your work stops counting. The organisers will no
          longer know that you took part, so settle any payment with them first.
        </p>
        <label class="tick">
          <input type="checkbox" required />I understand that this cannot be undone.
        </label>
        <Outcome action={action} />
        <div class="controls">
          <button type="submit" disabled={action.isBusy}>
            Withdraw and erase my data
          </button>
        </div>
      </form>
    </Disclosure>
  );
}
