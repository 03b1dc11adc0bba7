import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { ActEvent, ChatLine, SessionEvent } from '../../../../src/gym/runtime/events.ts';
import { Markdown } from '../../components/markdown.tsx';
import { type Connection, EDIT } from './connection.ts';
import type { Draft } from './draft.ts';
import { Follow } from './follow.tsx';
import type { Phrases } from './panel.ts';
import { useKept } from './use-kept.ts';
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
  storageKey: string;
  onReview(): void;
}

export function Chat({ connection, draft, phrases, storageKey, onReview }: Props): JSX.Element {
  const { events, briefing, state } = connection;
  const typed = useKept(storageKey);
  const [unsent, setUnsent] = useState<string[]>([]);
  const [problem, setProblem] = useState<string>();
  const inTurn = useRef(Promise.resolve());

  function send(event: Event): void {
    event.preventDefault();
    const text = typed.read().trim();
    if (!text) return;
    typed.write('');
    setUnsent((texts) => [...texts, text]);
    // Until it is known to have arrived, leaving the page puts it back in the box.
    const putBack = (): void => typed.write(`${typed.read()}\n${text}`.trim());
    addEventListener('pagehide', putBack);
    inTurn.current = inTurn.current.then(async () => {
      // So that the agent reads the message with the text that it is about.
      await draft.save();
      const receipt = await connection.act({ type: 'message', text });
      removeEventListener('pagehide', putBack);
      setUnsent((texts) => texts.slice(1));
      setProblem(receipt.ok ? undefined : receipt.error);
      if (!receipt.ok) putBack();
    });
  }

  const last = state.chat.at(-1);
  const waiting = unsent.slice(last?.from === 'user' && last.text === unsent[0] && !connection.offline ? 1 : 0);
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
        {waiting.map((text) => (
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
        {problem && <p class="notice error">Your message was not sent. {problem}</p>}
      </Follow>
      <form class="composer" onSubmit={send}>
        <textarea
          aria-label="Message"
          placeholder="Write to the agent"
          rows={2}
          maxLength={MESSAGE_LENGTH}
          value={typed.read()}
          onInput={({ currentTarget }) => typed.write(currentTarget.value)}
          onKeyDown={(event) => event.key === 'Enter' && !event.shiftKey && !event.isComposing && send(event)}
        />
        <button type="submit" class="primary">
          Send
        </button>
      </form>
    </>
  );
}
