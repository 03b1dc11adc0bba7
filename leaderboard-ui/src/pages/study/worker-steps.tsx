import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { ApiError } from '../../../../src/client/index.ts';
import { WorkerClient } from '../../../../src/client/worker-client.ts';
import type { Journey } from '../../../../src/study/participation/journey.ts';
import { Heading } from '../../components/heading.tsx';
import { ShowingChoice } from '../../components/showing-choice.tsx';
import { explain } from '../../errors.ts';
import { siteFetch } from '../../site-fetch.ts';
import { forgetKept } from '../../use-kept.ts';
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
import { type Departure, WaysOut } from './ways-out.tsx';

/** Changes when the worker moves to another screen, but not on an upload. */
const screenKey = ({ step }: Journey): string =>
  [step.kind, 'position' in step && step.position, 'moment' in step && step.moment].join();

/** By the worker's id and not their token, so that their work outlasts a replaced link. */
const keptKey = ({ worker }: Journey): string => `worker ${worker} `;

export function WorkerSteps({ token, onLeave }: { token: string; onLeave(how: Departure): void }): JSX.Element {
  const api = new WorkerClient({ url: '', key: token, fetch: siteFetch });
  const first = useLoad(() => api.journey(), []);
  const [latest, setLatest] = useState<{ journey: Journey; notice?: string }>();
  const shown = latest?.journey ?? first.data;
  useEffect(() => keepToken(token), [token]);
  useEffect(() => {
    scrollTo(0, 0);
    document.querySelector('main')?.focus({ preventScroll: true });
    if (shown?.step.kind === 'done') void forgetKept(keptKey(shown));
  }, [shown && screenKey(shown)]);

  /** The study or the worker may have moved on since the page was drawn. If so, it shows where they now are, and why. */
  const catchUp = async (refusal: ApiError): Promise<void> => {
    const journey = await api.journey();
    const hasMoved = shown && screenKey(journey) !== screenKey(shown);
    const explainsItself = ['consent', 'excluded', 'closed'].includes(journey.step.kind);
    setLatest({ journey, notice: hasMoved && !explainsItself ? explain(refusal) : undefined });
  };
  const follow = async (request: Promise<Journey>): Promise<string> => {
    try {
      setLatest({ journey: await request });
      return '';
    } catch (error) {
      if (error instanceof ApiError && [409, 422].includes(error.status)) await catchUp(error).catch(() => {});
      throw error;
    }
  };
  return (
    <LoadedLink load={{ ...first, data: shown }}>
      {(journey) => (
        <>
          <Heading title={journey.title} />
          <ProgressSteps journey={journey} />
          {latest?.notice && (
            <p class="notice caution" role="alert">
              {latest.notice}
            </p>
          )}
          <Step key={screenKey(journey)} journey={journey} api={api} keptAs={keptKey(journey)} follow={follow} />
          {(['between', 'done'].includes(journey.step.kind) ||
            (journey.showsFiles && journey.step.kind === 'excluded')) && (
            <ShowingChoice showsFiles={journey.showsFiles} choose={(shows) => follow(api.chooseShowing(shows))} />
          )}
          <WaysOut link={location.origin + personalPath(token)} api={api} keptAs={keptKey(journey)} onLeave={onLeave} />
        </>
      )}
    </LoadedLink>
  );
}

function Step(props: Omit<StepProps<never>, 'step'>): JSX.Element {
  const { journey, api, follow } = props;
  const { step } = journey;
  switch (step.kind) {
    case 'consent':
      return (
        <ConsentForm
          consent={step.consent}
          quota={journey.quota}
          isRenewal={step.isRenewal}
          agree={() => follow(api.consent(step.consent.version))}
        />
      );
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
