import type { Query } from '../../location.ts';

const SESSION_STORAGE_KEY = 'collabskill-worker';

/** Prolific calls it PROLIFIC_PID unless told otherwise. A placeholder that the recruiting site left unfilled is no id. */
export const participantIn = (query: Query): string | undefined =>
  [query.participant, query.PROLIFIC_PID].find((id) => id && /^[\w.@+-]+$/.test(id));

const enrolmentKey = (join: string, participant: string): string =>
  `collabskill-worker ${join} ${participant.toLowerCase()}`;

export const enrolledToken = (join: string, participant = ''): string | undefined =>
  localStorage.getItem(enrolmentKey(join, participant)) ?? undefined;

/** So that the recruiting site's link leads back to the same enrolment, in this browser. */
export const rememberEnrolment = (join: string, participant: string, token: string): void =>
  localStorage.setItem(enrolmentKey(join, participant), token);

/** From the personal link, else from an earlier visit by the open link, else from this tab, as after a live task. */
export function workerToken(query: Query): string | undefined {
  const linked = /^#(csw_\w*)/.exec(location.hash)?.[1];
  if (linked) return linked;
  return query.join
    ? enrolledToken(query.join, participantIn(query))
    : (sessionStorage.getItem(SESSION_STORAGE_KEY) ?? undefined);
}

export const personalPath = (token: string): string => `/study#${token}`;

/** The address bar then holds the personal link, ready for a bookmark. */
export function keepToken(token: string): void {
  sessionStorage.setItem(SESSION_STORAGE_KEY, token);
  history.replaceState(null, '', personalPath(token));
}

export function forgetToken(token: string): void {
  for (const storage of [localStorage, sessionStorage]) {
    for (const [key, value] of Object.entries(storage)) if (value === token) storage.removeItem(key);
  }
  history.replaceState(null, '', '/study');
}
