import type { JSX } from 'preact';
import { WorkerClient } from '../../../../src/client/worker-client.ts';
import { Entry } from '../../components/form.tsx';
import { Heading } from '../../components/heading.tsx';
import { navigate } from '../../location.ts';
import { useLoad } from '../../use-load.ts';
import { ConsentForm } from './consent.tsx';
import { LoadedLink } from './loaded-link.tsx';
import { enrolledToken, personalPath, rememberEnrolment } from './tokens.ts';

/** The page behind a study's open link. Nothing is stored until the worker consents. */
export function Enrolment({ join, participant }: { join: string; participant?: string }): JSX.Element {
  const api = new WorkerClient({ url: '', key: join });
  const welcome = useLoad(() => api.welcome(), [join]);
  const enrol = async (id: string, version: string): Promise<string> => {
    const token = enrolledToken(join, id) ?? (await api.enrol(id, version)).token;
    rememberEnrolment(join, id, token);
    navigate(personalPath(token), { replace: true });
    return '';
  };

  return (
    <LoadedLink load={welcome}>
      {({ title, quota, consent }) => (
        <>
          <Heading title={title} />
          <ConsentForm text={consent.text} quota={quota} agree={({ id }) => enrol(participant ?? id, consent.version)}>
            {!participant && (
              <Entry label="Your participant id" hint="From the site that sent you here.">
                <input name="id" required autocomplete="off" autocapitalize="off" />
              </Entry>
            )}
          </ConsentForm>
        </>
      )}
    </LoadedLink>
  );
}
