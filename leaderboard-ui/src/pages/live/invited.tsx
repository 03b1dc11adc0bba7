import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { ApiError, type CollabSkillClient } from '../../../../src/client/index.ts';
import type { InvitationOffer, InvitedSession, StartedSession } from '../../../../src/live/schema.ts';
import { clientWith } from '../../api.ts';
import { Heading } from '../../components/heading.tsx';
import { Loaded } from '../../components/loaded.tsx';
import { Outcome } from '../../components/notices.tsx';
import { useAction } from '../../use-action.ts';
import { fingerprint, forgetKept, useKeptFiles } from '../../use-kept.ts';
import { useLoad } from '../../use-load.ts';
import { OwnFiles, uploadFiles } from './own-files.tsx';
import { StartForm } from './start-form.tsx';

const STARTED_AT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

interface Props {
  token: string;
  /** `canStartMore` is false once the invitation can only lead back to this session. */
  onSeated(started: StartedSession, canStartMore: boolean): void;
}

/** An invitation's page: the sessions that it has started, and the form for another. */
export function Invited({ token, onSeated }: Props): JSX.Element {
  const { live } = clientWith(token);
  const offer = useLoad(() => live.invitedCatalog(), []);
  const keptAs = `invitation ${fingerprint(token)}`;

  const start = (plan: InvitedSession): Promise<StartedSession> =>
    live.startInvited(plan).catch((error) => {
      // If another tab or an earlier try has used it up, the page leads to that session.
      if (error instanceof ApiError && error.status === 403) offer.reload();
      throw error;
    });

  return (
    <>
      <Heading title="Work with an agent">
        You share one workspace. Either of you can write, search or edit at any time, and you say when it is done. The
        session is recorded for whoever runs this service, and its score is published without your name.
      </Heading>
      <Loaded load={offer}>
        {({ tasks, sessions, sessionsLeft }) => (
          <>
            {sessions.map((session) => (
              <Resume
                key={session.id}
                live={live}
                session={session}
                keptAs={keptAs}
                isOnlyWay={sessionsLeft === 0 && sessions.length === 1}
                onSeated={(started) => onSeated(started, sessionsLeft > 0)}
              />
            ))}
            {sessionsLeft > 0 && (
              <StartForm
                tasks={tasks}
                keptAs={keptAs}
                start={start}
                onStarted={(started) => onSeated(started, sessionsLeft > 1)}
              />
            )}
          </>
        )}
      </Loaded>
    </>
  );
}

interface ResumeProps {
  live: CollabSkillClient['live'];
  session: InvitationOffer['sessions'][number];
  keptAs: string;
  isOnlyWay: boolean;
  onSeated(started: StartedSession): void;
}

/** A session whose start was cut short gets its files first. */
function Resume({ live, session, keptAs, isOnlyWay, onSeated }: ResumeProps): JSX.Element {
  const { id, title, createdAt, awaitsFiles } = session;
  const [files, setFiles] = useKeptFiles(`${keptAs} files`);
  const action = useAction();

  async function resume(): Promise<string> {
    const started = await live.resumeInvited(id);
    if (awaitsFiles) await uploadFiles(started, files ?? []);
    if (awaitsFiles || isOnlyWay) await forgetKept(keptAs);
    onSeated(started);
    return '';
  }
  useEffect(() => {
    if (files && isOnlyWay && (!awaitsFiles || files.length > 0)) void action.run(resume);
  }, [files === undefined]);

  return (
    <section class="card panel start resume" aria-label={`${title}, session ${id.slice(0, 6)}`}>
      <p>
        <strong>{title}</strong>
        <small>
          Started {STARTED_AT.format(new Date(createdAt))}.{' '}
          {awaitsFiles && `It has not begun. Files that have arrived: ${session.files.join(', ') || 'none'}.`}
        </small>
      </p>
      {awaitsFiles && files && <OwnFiles files={files} setFiles={setFiles} />}
      <button type="button" class="primary" disabled={action.isBusy || !files} onClick={() => action.run(resume)}>
        Carry on
      </button>
      <Outcome action={action} />
    </section>
  );
}
