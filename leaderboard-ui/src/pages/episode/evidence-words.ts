import type { Audience } from '../../../../src/evidence/store.ts';
import type { Consent } from '../../../../src/evidence/visibility.ts';

export const AUDIENCE_NAMES: Record<Audience, string> = {
  operator: 'Operator',
  vendor: 'Its vendor',
  public: 'Everyone',
};

/** A release holds only while the worker agrees. */
export const audienceNow = (shownTo: Audience, consent: Consent | undefined): Audience =>
  consent === 'given' || consent === 'not-needed' ? shownTo : 'operator';

export const CONSENT_NOTES: Record<Consent, { label: string; sentence: string }> = {
  'not-needed': { label: 'Not needed', sentence: 'No person took part, so no consent is needed.' },
  given: { label: 'Given', sentence: 'The worker has agreed that their files may be shown.' },
  'not-given': {
    label: 'Not given',
    sentence: 'The worker has not agreed that their files may be shown, so nobody else sees them.',
  },
  unknown: { label: 'Not asked', sentence: 'This episode came from outside, so the service has not asked its worker.' },
};
