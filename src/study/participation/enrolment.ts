import { z } from 'zod';
import { Refusal } from '../../core/errors.ts';
import { sha256 } from '../../core/hash.ts';
import { hashOfToken, newSecret, secretFrom } from '../../core/secrets.ts';
import { findIn, findStudy, type Needs, timeNow } from '../studies/context.ts';
import { STUDY_LIMITS } from '../studies/limits.ts';
import type { Participant, Records, Study } from '../studies/store.ts';

/** It also catches a placeholder that the recruiting site did not fill in. */
export const recruitedId = z
  .string('is required')
  .trim()
  .regex(/^[\w.@+-]{1,100}$/, 'must be the id that the recruiting site gave you');

export interface Invitation {
  id: string;
  name: string;
  token: string;
}

const unknownLink = (): Refusal =>
  new Refusal('unauthenticated', 'This link does not work. Check that you copied all of it, or ask for a new one.');

export async function admitWorker({ store }: Needs<'store'>, token: string): Promise<Participant> {
  const [participant] = await store.participants.where('tokenHash', hashOfToken(token));
  if (!participant) throw unknownLink();
  return participant;
}

export async function admitNewcomer({ store }: Needs<'store'>, token: string): Promise<Study> {
  const [study] = await store.studies.where('tokenHash', hashOfToken(token));
  if (!study) throw unknownLink();
  return study;
}

function newParticipant({ host }: Needs<'host'>, study: string, tokenHash: string): Participant {
  const id = `p${host.randomHex(6)}`;
  return { id, study, state: 'invited', tokenHash, consents: [], answers: {}, assigned: 0, dueAt: null };
}

function checkRoom(present: Participant[], more: number): void {
  if (present.length + more > STUDY_LIMITS.participants)
    throw new Refusal('conflict', `A study holds at most ${STUDY_LIMITS.participants} workers.`);
}

export function invite(context: Needs<'store' | 'host'>, study: string, names: string[]): Promise<Invitation[]> {
  return context.store.write(study, async (records) => {
    await findStudy(records, study);
    const present = await records.participants.where('study', study);
    checkRoom(present, names.length);
    const taken = new Set(present.map(({ name }) => name?.toLowerCase()));
    const invitations: Invitation[] = [];
    for (const name of names) {
      if (taken.has(name.toLowerCase()))
        throw Refusal.of('conflict', [
          {
            field: 'names',
            message: `"${name}" would be in the study twice. Remove that name. A lost link can be replaced`,
          },
        ]);
      taken.add(name.toLowerCase());
      const { token, hash: tokenHash } = newSecret(context.host, 'worker');
      const participant = newParticipant(context, study, tokenHash);
      await records.participants.save({ ...participant, name, via: 'invitation' });
      invitations.push({ id: participant.id, name, token });
    }
    return invitations;
  });
}

/** The worker's earlier link stops working. */
export function relink(context: Needs<'store' | 'host'>, study: string, id: string): Promise<Invitation> {
  return context.store.write(study, async ({ participants }) => {
    const participant = await findIn(participants, study, 'worker', id);
    if (participant.name === undefined) throw new Refusal('conflict', 'That worker has withdrawn.');
    const { token, hash: tokenHash } = newSecret(context.host, 'worker');
    await participants.save({ ...participant, tokenHash });
    return { id, name: participant.name, token };
  });
}

/** The earlier open link stops working. */
export function makeOpenLink(context: Needs<'store' | 'host'>, id: string): Promise<string> {
  return context.store.write(id, async (records) => {
    const { token, hash: tokenHash } = newSecret(context.host, 'openLink');
    await records.studies.save({ ...(await findStudy(records, id)), tokenHash });
    return token;
  });
}

/** Refuses a newcomer for whom there is no place. Those who withdrew or were excluded have given theirs up. */
export function checkPlace({ isClosed, definition }: Study, present: Participant[]): void {
  if (isClosed) throw new Refusal('forbidden', 'This study has closed.');
  const holders = present.filter(({ via, state }) => via === 'link' && state !== 'excluded');
  if (holders.length >= definition.cap) throw new Refusal('forbidden', 'This study is full.');
  checkRoom(present, 1);
}

interface Newcomer {
  name: string;
  /** Of the consent form. */
  version: string;
  /** Their token is made from it, so that a repeat lets them in however late, and even if the first attempt was cut short. */
  idempotencyKey?: string;
}

/** Nothing is stored of a newcomer until they consent. Resolves to their personal token. */
export function enrol(context: Needs<'store' | 'host'>, id: string, newcomer: Newcomer): Promise<string> {
  const { name, version, idempotencyKey = context.host.randomHex(24) } = newcomer;
  const { token, hash: tokenHash } = secretFrom(JSON.stringify([idempotencyKey, id, name]), 'worker');
  return context.store.write(id, async (records) => {
    const study = await findStudy(records, id);
    const present = await records.participants.where('study', id);
    if (present.some((participant) => participant.tokenHash === tokenHash)) return token;
    await checkFirstEnrolment(records, study, name.toLowerCase(), present);
    checkPlace(study, present);
    const participant = withConsent(context, study, newParticipant(context, id, tokenHash), version);
    await records.participants.save({ ...participant, name, via: 'link' });
    return token;
  });
}

/** A recruited worker's id is not a secret, so using it again is refused and does not sign them back in. */
async function checkFirstEnrolment(records: Records, study: Study, id: string, present: Participant[]): Promise<void> {
  const isNew = await records.addEnrolment(sha256(JSON.stringify([study.id, study.createdAt, id])));
  if (isNew && !present.some(({ name }) => name?.toLowerCase() === id)) return;
  const advice = 'To carry on, use the browser that you started in, or your personal link, or ask for a new one.';
  throw Refusal.of('conflict', [{ field: 'participant', message: `has already joined this study. ${advice}` }]);
}

export const hasConsented = ({ definition }: Study, { consents }: Participant): boolean =>
  consents.some(({ version }) => version === definition.consent.version);

export function withConsent(context: Needs<'host'>, study: Study, worker: Participant, version: string): Participant {
  if (version !== study.definition.consent.version)
    throw new Refusal('conflict', 'The consent form has changed. Please read the new one.');
  return { ...worker, state: 'active', consents: [...worker.consents, { version, at: timeNow(context) }] };
}
