import type { JSX } from 'preact';
import type { ActEvent, ChatLine, SessionEvent } from '../../../../src/gym/runtime/events.ts';
import { Markdown } from '../../components/markdown.tsx';
import { type Connection, EDIT } from './connection.ts';
import type { Draft } from './draft.ts';
import { Follow } from './follow.tsx';
import { useOutbox } from './outbox.ts';
import type { Phrases } from './panel.ts';
import { inWords, whoIs } from './words.ts';

const MESSAGE_LENGTH = 20_000;

type Entry = { index: number } & ({ line: ChatLine } | { member: string; steps: string[] } | { failure: string });

function failureOf({ member, action, error }: ActEvent, phrases?: Phrases): string {
  const isStaleEdit = action.type === 'task' && action.name === EDIT && error?.includes('has changed since');
  if (!isStaleEdit)
    return `${whoIs(member)} failed in ${inWords(action, 'underWay', phrases)}. ${error === 'It failed.' ? '' : error}`;
  return member === 'user'
    ? "Your edit clashed with the agent's, so the editor asked which to keep."
    : "The agent's edit was refused, because you had changed the same passage.";
}

/** Messages, with each member's run of actions gathered between them. */
function entriesOf(events: SessionEvent[], phrases?: Phrases): Entry[] {
  const entries: Entry[] = [];
  for (const event of events) {
    const [{ index }, last] = [event, entries.at(-1)];
    if (event.type === 'act' && event.error) entries.push({ index, failure: failureOf(event, phrases) });
    else if (event.patch.chat) entries.push({ index, line: event.patch.chat });
    else if (event.type === 'act') {
      const step = inWords(event.action, 'done', phrases);
      if (!(last && 'steps' in last && last.member === event.member))
        entries.push({ index, member: event.member, steps: [step] });
      else if (last.steps.at(-1) !== step) last.steps.push(step);
    }
  }
  return entries;
}

function Item({ entry }: { entry: Entry }): JSX.Element {
  if ('failure' in entry) return <p class="step failed">{entry.failure}</p>;
  if ('line' in entry) {
    const { from, text } = entry.line;
    if (from === 'environment') return <p class="notice caution">{text}</p>;
    return (
      <div class={`bubble ${from}`}>
        <span class="speaker">{from === 'user' ? 'You' : 'Agent'}</span>
        <Markdown text={text} />
      </div>
    );
  }
  const { member, steps } = entry;
  const latest = `${whoIs(member)} ${steps.at(-1)}`;
  if (steps.length === 1) return <p class="step">{latest}</p>;
  return (
    <details class="step">
      <summary>
        {latest} <span class="tag">{steps.length} steps</span>
      </summary>
      <ol>
        {steps.map((step) => (
          <li>{step}</li>
        ))}
      </ol>
    </details>
  );
}

interface Props {
  connection: Connection;
  draft: Draft;
  phrases?: Phrases;
  onReview(): void;
}

export function Chat({ connection, draft, phrases, onReview }: Props): JSX.Element {
  const { events, briefing, state } = connection;
  const outbox = useOutbox(
    connection,
    'chat',
    (text) => ({ type: 'message', text: text.trim() }),
    // So that the agent reads the message with the text that it is about.
    () => draft.save(),
  );

  function send(event: Event): void {
    event.preventDefault();
    outbox.send();
  }

  return (
    <>
      {briefing?.hidden.length ? (
        <details class="brief" open>
          <summary>Your private brief. The agent cannot see it</summary>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be focusable */}
          <ul tabIndex={0}>
            {briefing.hidden.map((wish) => (
              <li>{wish}</li>
            ))}
          </ul>
        </details>
      ) : null}
      <Follow label="Messages and actions">
        {entriesOf(events, phrases).map((entry) => (
          <Item key={entry.index} entry={entry} />
        ))}
        {outbox.waiting.map((text) => (
          <div class="bubble user unsent">
            <span class="speaker">Sending…</span>
            <Markdown text={text} />
          </div>
        ))}
        {state.pending.size > 0 && (
          <button type="button" class="to-proposal" onClick={onReview}>
            Review the proposed change
          </button>
        )}
        {outbox.refusal && (
          <p class="notice error">Your message was not sent, and is back in the box. {outbox.refusal}</p>
        )}
      </Follow>
      <form class="composer" onSubmit={send}>
        <textarea
          aria-label="Message"
          placeholder="Write to the agent"
          rows={2}
          maxLength={MESSAGE_LENGTH}
          value={outbox.read()}
          onInput={({ currentTarget }) => outbox.type(currentTarget.value)}
          onKeyDown={(event) => event.key === 'Enter' && !event.shiftKey && !event.isComposing && send(event)}
        />
        <button type="submit" class="primary">
          Send
        </button>
      </form>
    </>
  );
}
