import type { JSX } from 'preact';
import { ApiError } from '../../../../src/client/index.ts';
import { WorkerClient } from '../../../../src/client/worker-client.ts';
import { Entry } from '../../components/form.tsx';
import { Heading } from '../../components/heading.tsx';
import { Outcome } from '../../components/notices.tsx';
import { FieldError } from '../../errors.ts';
import { fingerprint, readKept, writeKept } from '../../kept.ts';
import { navigate } from '../../location.ts';
import { siteFetch } from '../../site-fetch.ts';
import { useAction } from '../../use-action.ts';
import { useLoad } from '../../use-load.ts';
import { ConsentForm } from './consent.tsx';
import { LoadedLink } from './loaded-link.tsx';
import { enrolledToken, personalPath, rememberEnrolment } from './tokens.ts';

const NOT_KNOWN_HERE = 'is not signed in on this browser. Open your personal link, or ask the organisers for a new one';

/** The page behind a study's open link. Nothing is stored until the worker consents. */
export function Enrolment({ join, participant }: { join: string; participant?: string }): JSX.Element {
  const api = new WorkerClient({ url: '', key: join, fetch: siteFetch });
  const welcome = useLoad(() => api.welcome(), [join]);

  /** `version` is that of the consent form just agreed to. Without it, only someone who has enrolled here gets in. */
  const enter = async (id: string, version?: string): Promise<string> => {
    const token = enrolledToken(join, id) ?? (await enrol(id, version));
    rememberEnrolment(join, id, token);
    navigate(personalPath(token), { replace: true });
    return '';
  };

  /** A request that got no answer is repeated as it was, since it may have taken the last place. */
  const enrol = async (id: string, agreed?: string): Promise<string> => {
    const unanswered = `enrolment ${fingerprint(`${join} ${id}`)}`;
    const version = readKept<string>(unanswered) ?? agreed;
    if (version === undefined) throw new FieldError([{ field: 'participant', message: NOT_KNOWN_HERE }]);
    writeKept(unanswered, version);
    try {
      const { token } = await api.enrol(id, version);
      writeKept(unanswered, undefined);
      return token;
    } catch (error) {
      if (error instanceof ApiError && error.status < 500) {
        writeKept(unanswered, undefined);
        // The form may have changed, or the last place gone.
        welcome.reload();
      }
      throw error;
    }
  };

  const { error } = welcome;
  if (error instanceof ApiError && error.status === 403)
    return <NoPlace reason={error.message} participant={participant} enter={enter} />;
  return (
    <LoadedLink load={welcome}>
      {({ title, quota, consent }) => (
        <>
          <Heading title={title} />
          <ConsentForm
            consent={consent}
            quota={quota}
            agree={(fields) => enter(participant ?? fields.participant, consent.version)}
          >
            {!participant && <ParticipantId />}
          </ConsentForm>
        </>
      )}
    </LoadedLink>
  );
}

function ParticipantId({ given }: { given?: string }): JSX.Element {
  return (
    <Entry label="Your participant id" hint="From the site that sent you here.">
      <input name="participant" defaultValue={given} required autocomplete="off" autocapitalize="off" />
    </Entry>
  );
}

/** The study is full or closed, which keeps out only newcomers. */
function NoPlace(props: { reason: string; participant?: string; enter(id: string): Promise<string> }): JSX.Element {
  const action = useAction();
  return (
    <>
      <Heading title="Sorry">{props.reason}</Heading>
      <form class="card panel" onSubmit={action.submit(({ participant }) => props.enter(participant))}>
        <h2>Already taking part?</h2>
        <ParticipantId given={props.participant} />
        <Outcome action={action} />
        <div class="controls">
          <button type="submit" class="primary" disabled={action.isBusy}>
            Carry on
          </button>
        </div>
      </form>
    </>
  );
}
