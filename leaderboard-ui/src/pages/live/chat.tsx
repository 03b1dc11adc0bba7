import type { ComponentChildren, JSX } from 'preact';
import { FOLDER_ACTIONS } from '../../../../src/gym/folder/protocol.ts';
import type { Activity } from '../../../../src/gym/runtime/activity.ts';
import { USE_TOOL } from '../../../../src/gym/runtime/activity.ts';
import type { ActEvent, ChatLine, SessionEvent } from '../../../../src/gym/runtime/events.ts';
import { Markdown } from '../../components/markdown.tsx';
import { type Connection, EDIT } from './connection.ts';
import type { UnsavedWork } from './draft.ts';
import { Follow } from './follow.tsx';
import { useOutbox } from './outbox.ts';
import type { Phrases } from './panel.ts';
import { inWords, whoIs } from './words.ts';

const MESSAGE_LENGTH = 20_000;

type Entry = { index: number } & (
  | { line: ChatLine }
  | { member: string; steps: string[] }
  | { failure: string }
  | { activities: Map<string, Activity> }
);

function failureOf({ member, action, error }: ActEvent, phrases?: Phrases): string {
  const isStaleEdit =
    action.type === 'task' &&
    (action.name === EDIT
      ? error?.includes('has changed since')
      : action.name === FOLDER_ACTIONS.write && error?.includes('changed meanwhile'));
  if (!isStaleEdit)
    return `${whoIs(member)} failed in ${inWords(action, 'underWay', phrases)}. ${error === 'It failed.' ? '' : error}`;
  return member === 'user'
    ? "Your edit clashed with the agent's, so the editor asked which to keep."
    : "The agent's edit was refused, because you had changed the same passage.";
}

/** Nothing, unless it answers one of these requests for permission. */
function answerInWords({ member, action }: ActEvent, toolRequests: Set<string>): string | undefined {
  if (!('id' in action) || action.type === 'request' || !toolRequests.has(action.id)) return undefined;
  return action.type === 'accept' ? 'allowed it' : member === 'user' ? 'refused it' : 'withdrew its request';
}

/** Messages, with each member's run of actions gathered between them. */
function entriesOf(events: SessionEvent[], { phrases, noticesOf }: ChatProps): Entry[] {
  const entries: Entry[] = [];
  /** Where each tool was first shown, since its later states replace it there. */
  const places = new Map<string, Map<string, Activity>>();
  const toolRequests = new Set<string>();
  for (const event of events) {
    if (event.patch.requested?.action.name === USE_TOOL.name) toolRequests.add(event.patch.requested.id);
    const [{ index }, last] = [event, entries.at(-1)];
    if (event.type === 'act' && event.error) entries.push({ index, failure: failureOf(event, phrases) });
    else if (event.patch.chat) entries.push({ index, line: event.patch.chat });
    else if (event.type === 'activity') {
      const { activity } = event;
      const key = activity.kind === 'tool' ? `tool ${activity.id}` : activity.kind === 'plan' ? 'plan' : String(index);
      const activities = places.get(key) ?? (last && 'activities' in last ? last.activities : new Map());
      if (activities.size === 0) entries.push({ index, activities });
      activities.set(key, activity);
      if (activity.kind === 'tool' && activity.status === 'running') places.set(key, activities);
      else places.delete(key);
    } else if (event.type === 'act') {
      const step = answerInWords(event, toolRequests) ?? inWords(event.action, 'done', phrases);
      if (!(last && 'steps' in last && last.member === event.member))
        entries.push({ index, member: event.member, steps: [step] });
      else if (last.steps.at(-1) !== step) last.steps.push(step);
    }
    const text = noticesOf?.(event).join(' ');
    if (text) entries.push({ index: index + 0.5, line: { from: 'environment', text, at: event.at } });
  }
  return entries;
}

const MARKS = { running: '…', in_progress: '…', pending: '○', completed: '✓', failed: '✗' };

/** All of it is the agent's own text. */
function ActivityItem({ activity }: { activity: Activity }): JSX.Element {
  if (activity.kind === 'plan')
    return (
      <ul class="step plan" aria-label="The agent's plan">
        {activity.entries.map(({ text, status }) => (
          <li>
            {MARKS[status]} {text}
          </li>
        ))}
      </ul>
    );
  if (activity.kind === 'text') return <p class="step">{activity.text}</p>;
  const [title, more] =
    activity.kind === 'tool'
      ? [`${MARKS[activity.status]} ${activity.title}`, activity.output]
      : ['The agent thought', activity.text];
  if (!more) return <p class="step">{title}</p>;
  return (
    <details class="step">
      <summary>{title}</summary>
      <pre>{more}</pre>
    </details>
  );
}

function Item({ entry }: { entry: Entry }): JSX.Element {
  if ('activities' in entry)
    return (
      <>
        {[...entry.activities].map(([key, activity]) => (
          <ActivityItem key={key} activity={activity} />
        ))}
      </>
    );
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

export interface ChatProps {
  connection: Connection;
  draft: UnsavedWork;
  phrases?: Phrases;
  /** What the environment has to tell of an event. */
  noticesOf?(event: SessionEvent): string[];
  /** The pending requests, if they are answered here and not in the editor. */
  requests?: ComponentChildren;
  onReview(): void;
}

export function Chat(props: ChatProps): JSX.Element {
  const { connection, draft, requests, onReview } = props;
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
              <li class={wish.endsWith(':') ? 'heading' : undefined}>{wish}</li>
            ))}
          </ul>
        </details>
      ) : null}
      <Follow label="Messages and actions">
        {entriesOf(events, props).map((entry) => (
          <Item key={entry.index} entry={entry} />
        ))}
        {outbox.waiting.map((text) => (
          <div class="bubble user unsent">
            <span class="speaker">Sending…</span>
            <Markdown text={text} />
          </div>
        ))}
        {requests}
        {!requests && state.pending.size > 0 && (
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
