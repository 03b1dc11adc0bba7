import type { Action, EnvironmentAction, Unreadable } from '../../../../src/gym/runtime/action.ts';
import { USE_TOOL } from '../../../../src/gym/runtime/activity.ts';
import { nameInWords } from '../../viewer/value.tsx';
import { EDIT } from './connection.ts';
import type { Phrase, Phrases } from './panel.ts';

const ARGUMENTS_SHOWN = 120;

/** "Look up" for `LOOK_UP`. */
export const actionInWords = (name: string): string => nameInWords(name.toLowerCase());

function defaultPhrase({ name, args }: EnvironmentAction): Phrase {
  if (name === EDIT) return ['edited', 'editing', 'the text'];
  const given = Object.values(args)
    .flat()
    .filter((value) => value !== '')
    .join(', ');
  const shown = given.length > ARGUMENTS_SHOWN ? `${given.slice(0, ARGUMENTS_SHOWN)}…` : given;
  return ['used', 'using', `“${actionInWords(name)}”${shown && ` (${shown})`}`];
}

function phraseOf(action: Action | Unreadable, phrases: Phrases): Phrase {
  switch (action.type) {
    case 'task':
      return Object.hasOwn(phrases, action.name) ? phrases[action.name](action.args) : defaultPhrase(action);
    case 'request':
      return action.action.name === USE_TOOL.name
        ? ['asked', 'asking', `for permission: ${action.action.args.title}`]
        : ['proposed', 'proposing', 'a change'];
    case 'accept':
      return ['accepted', 'accepting', 'the change'];
    case 'reject':
      return ['rejected', 'rejecting', 'the change'];
    case 'interrupt':
      return ['interrupted', 'interrupting', 'the agent'];
    case 'sleep':
      return ['paused', 'pausing', 'the agent'];
    case 'wake':
      return ['resumed', 'resuming', 'the agent'];
    default:
      return ['took', 'taking', 'a step'];
  }
}

/** Such as "searched for lodging in Brill". */
export function inWords(action: Action | Unreadable, tense: 'done' | 'underWay', phrases: Phrases = {}): string {
  const [done, underWay, object] = phraseOf(action, phrases);
  return `${tense === 'done' ? done : underWay} ${object}`;
}

export const whoIs = (member: string): string => (member === 'user' ? 'You' : 'The agent');
