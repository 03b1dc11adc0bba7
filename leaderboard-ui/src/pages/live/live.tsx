import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { StartedSession } from '../../../../src/live/schema.ts';
import { Heading } from '../../components/heading.tsx';
import { Invited } from './invited.tsx';
import { SeatPage } from './seat-page.tsx';

const [PLACE, INVITATION] = ['collabskill-live', 'collabskill-invitation'];

/** The fragment holds the token. It is remembered, since a link to a part of the page replaces it. */
function currentPlace(): URLSearchParams {
  const given = new URLSearchParams(location.hash.slice(1));
  if (given.has('seat') || given.has('invitation')) sessionStorage.setItem(PLACE, String(given));
  return new URLSearchParams(sessionStorage.getItem(PLACE) ?? '');
}

/** Back returns to an invitation only if it has more to offer, since it would otherwise lead straight here again. */
function enter({ person }: StartedSession, canStartMore: boolean): void {
  if (canStartMore) sessionStorage.setItem(INVITATION, String(currentPlace()));
  else sessionStorage.removeItem(INVITATION);
  location[canStartMore ? 'assign' : 'replace'](new URL(String(person)).hash);
}

export function LivePage(): JSX.Element {
  const [place, setPlace] = useState(currentPlace);
  useEffect(() => {
    const update = (): void => setPlace(currentPlace());
    addEventListener('hashchange', update);
    return () => removeEventListener('hashchange', update);
  }, []);

  const [session, seat, invitation] = ['session', 'seat', 'invitation'].map((name) => place.get(name));
  if (session && seat && /^\w+$/.test(session + seat)) {
    const again = sessionStorage.getItem(INVITATION);
    return <SeatPage key={seat} session={session} token={seat} again={again && `#${again}`} />;
  }
  if (invitation) return <Invited key={invitation} token={invitation} onSeated={enter} />;
  return (
    <Heading title="Workspace">
      Here a person and an agent work on one task together. Open the whole link of your invitation, or, if you run this
      service, start a session in the <a href="/console?tab=live">console</a>.
    </Heading>
  );
}
