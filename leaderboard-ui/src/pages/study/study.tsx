import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { PageProps } from '../../api.ts';
import { Heading } from '../../components/heading.tsx';
import { Enrolment } from './enrolment.tsx';
import { forgetToken, participantIn, workerToken } from './tokens.ts';
import { WorkerSteps } from './worker-steps.tsx';
import './study.css';

export function StudyPage({ query }: PageProps): JSX.Element {
  const [hasWithdrawn, setHasWithdrawn] = useState(false);
  const token = workerToken(query);
  const withdrawn = (): void => {
    forgetToken(token as string);
    setHasWithdrawn(true);
  };

  return (
    <div class="study">
      {token ? (
        <WorkerSteps key={token} token={token} onWithdrawn={withdrawn} />
      ) : hasWithdrawn ? (
        <Heading title="You have withdrawn">
          Your name, answers and files are erased, and your work no longer counts. You can close this page.
        </Heading>
      ) : query.join ? (
        <Enrolment join={query.join} participant={participantIn(query)} />
      ) : (
        <Heading title="Take part in a study">
          Open the link in your invitation to start, or to carry on where you left off.
        </Heading>
      )}
    </div>
  );
}
