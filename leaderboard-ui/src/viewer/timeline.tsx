import { Fragment, type JSX } from 'preact';
import { FOLDER_ACTIONS } from '../../../src/gym/folder/protocol.ts';
import type { Activity } from '../../../src/gym/runtime/activity.ts';
import type { ActEvent, Ending, SessionEvent, StartEvent } from '../../../src/gym/runtime/events.ts';
import { isHandOff } from '../../../src/gym/runtime/hand-off.ts';
import { fixed, signed } from '../format.ts';
import { clock, useScrollToChosen } from './stepping.tsx';

const LONGEST_ARGUMENT = 80;

interface Props {
  events: readonly SessionEvent[];
  utility?: readonly number[];
  chosen: number;
  onChoose(position: number): void;
}

export function Timeline({ events, utility, chosen, onChoose }: Props): JSX.Element {
  const start = events[0] as StartEvent;
  const box = useScrollToChosen(chosen);
  const openings = events.flatMap((event, at) => (at === 0 || isHandOff(event, start.team) ? at : []));
  const roundAt = new Map(openings.map((at, round) => [at, round]));

  return (
    <section class="card" aria-label="Timeline" ref={box}>
      {events.map((event, at) => {
        const round = roundAt.get(at);
        const { who, text, isSpeech } = lineOf(event);
        return (
          <Fragment key={event.index}>
            {round !== undefined && <RoundHeading round={round} utility={utility} />}
            <button
              type="button"
              class={`viewer-event by-${start.team.find(({ name }) => name === who)?.kind ?? 'nobody'}`}
              aria-current={at === chosen ? 'step' : undefined}
              onClick={() => onChoose(at)}
            >
              <small>
                #{event.index} · {clock(event.at - start.at)}
                {who && ` · ${who}`}
              </small>
              <span class={isSpeech ? 'viewer-speech' : 'viewer-deed'}>{text}</span>
              {event.type === 'act' && event.error !== undefined && (
                <span class="viewer-failure">Failed: {event.error}</span>
              )}
            </button>
          </Fragment>
        );
      })}
    </section>
  );
}

function RoundHeading({ round, utility }: { round: number; utility?: readonly number[] }): JSX.Element {
  const score = utility?.[round];
  const change = round > 0 && utility && score !== undefined ? score - utility[round - 1] : 0;
  return (
    <p class="viewer-round">
      <b>Round {round + 1}</b>
      {change !== 0 && <span class={`tag ${change > 0 ? 'good' : 'caution'}`}>{signed(change, 1)}</span>}
      {score !== undefined && <span>ends at {fixed(score, 1)}</span>}
    </p>
  );
}

const ENDINGS: Record<Ending['reason'], string> = {
  finished: 'The session is over.',
  'step-limit': 'The session ran out of steps.',
  idle: 'The session ended because nobody acted.',
  deadline: 'The session ran out of time.',
  'member-failed': 'A member failed.',
  outage: 'A service failed.',
  interrupted: 'The session was interrupted.',
};

function lineOf(event: SessionEvent): { who?: string; text: string; isSpeech?: boolean } {
  switch (event.type) {
    case 'start':
      return { who: event.team.find(({ kind }) => kind === 'user')?.name, text: event.query, isSpeech: true };
    case 'act':
      return { who: event.member, text: inWords(event.action), isSpeech: event.action.type === 'message' };
    case 'activity':
      return { who: event.member, text: activityInWords(event.activity) };
    case 'nudge':
      return { text: event.patch.chat?.text ?? '' };
    case 'end':
      return { text: [ENDINGS[event.reason], event.detail].filter(Boolean).join(' ') };
  }
}

const shortened = (text: string): string =>
  text.length > LONGEST_ARGUMENT ? `${text.slice(0, LONGEST_ARGUMENT)}…` : text;

function activityInWords(activity: Activity): string {
  if (activity.kind === 'plan') return `Plans: ${shortened(activity.entries.map(({ text }) => text).join('; '))}`;
  if (activity.kind === 'tool') return `${shortened(activity.title)} (${activity.status})`;
  return shortened(activity.text);
}

function inWords(action: ActEvent['action']): string {
  switch (action.type) {
    case 'message':
      return action.text;
    case 'unreadable':
      return shortened(action.text);
    case 'task':
      if (action.name === FOLDER_ACTIONS.save)
        return `${action.name} ${shortened([action.args.paths].flat().join(', '))}`;
      return `${action.name} ${Object.values(action.args).map(String).map(shortened).join(', ')}`;
    case 'request':
      return `Asks to confirm ${inWords(action.action)}`;
    default:
      return {
        accept: 'Accepts the request',
        reject: 'Rejects the request',
        interrupt: 'Interrupts the agent',
        sleep: 'Pauses the agent',
        wake: 'Wakes the agent',
        wait: 'Waits',
        finish: 'Finishes',
      }[action.type];
  }
}
