import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { PageProps } from '../../api.ts';
import { Heading } from '../../components/heading.tsx';
import { Enrolment } from './enrolment.tsx';
import { forgetToken, participantIn, workerToken } from './tokens.ts';
import type { Departure } from './ways-out.tsx';
import { WorkerSteps } from './worker-steps.tsx';
import './study.css';

export function StudyPage({ query }: PageProps): JSX.Element {
  const [departure, setDeparture] = useState<Departure>();
  const token = workerToken(query);
  const leave = (how: Departure): void => {
    forgetToken(token as string);
    setDeparture(how);
  };

  return (
    <div class="study">
      {token ? (
        <WorkerSteps key={token} token={token} onLeave={leave} />
      ) : departure === 'withdrawn' ? (
        <Heading title="You have withdrawn">
          Your name, answers and files are erased, and your work no longer counts. You can close this page.
        </Heading>
      ) : departure === 'signed-out' ? (
        <Heading title="You have signed out">
          Your id now opens nothing on this computer. Your personal link still does, so clear this site from the
          browser's history before you go.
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
