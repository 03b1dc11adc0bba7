import type { EditorView } from '@codemirror/view';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { changedNames } from '../../../../src/gym/runtime/state.ts';
import { pageTitle } from '../../../../src/http/pages.ts';
import { useBranding } from '../../branding.ts';
import { useAction } from '../../use-action.ts';
import { nameInWords } from '../../viewer/value.tsx';
import { Chat, type ChatProps } from './chat.tsx';
import type { Connection } from './connection.ts';
import { type UnsavedWork, useDraft } from './draft.ts';
import { EditorPane } from './editor-pane.tsx';
import { type Delivery, FinishDialog } from './finish.tsx';
import type { Panel, Phrases, WorkspaceProps } from './panel.ts';
import { editorText } from './shared-text.ts';
import { inWords } from './words.ts';

export type Pane = 'chat' | 'editor' | 'tool';

function agentNow({ status, state, offline, events }: Connection, phrases?: Phrases): [mood: string, text: string] {
  const running = status?.running.find(({ member }) => member === 'agent');
  if (offline) return ['idle', 'Reconnecting…'];
  if (status?.agent === 'stopped') return ['stopped', 'The agent has stopped'];
  if (running) return ['busy', `The agent is ${inWords(running.action, 'underWay', phrases)}…`];
  if (state.asleep) return ['idle', 'The agent is paused'];
  if (status?.agent === 'away') return ['idle', 'The agent is not connected'];
  if (status?.agent === 'thinking' && state.pending.size > 0) return ['busy', 'The agent is waiting for your answer'];
  const last = events.findLast((event) => event.type === 'activity');
  if (status?.agent === 'thinking' && last?.activity.kind === 'tool' && last.activity.status === 'running')
    return ['busy', `The agent is at work: ${last.activity.title}`];
  if (status?.isAgentDone) return ['ready', 'The agent thinks the work is done'];
  return status?.agent === 'thinking' ? ['busy', 'The agent is thinking…'] : ['ready', 'The agent is waiting'];
}

export function Workspace({ connection, seat, panel }: WorkspaceProps & { panel: Panel }): JSX.Element {
  const draft = useDraft(connection, editorText(connection));
  const [pane, setPane] = useState<Pane>('chat');
  const editor = useRef<EditorView | null>(null);
  const { Content, phrases, isMain } = panel;
  const names = { editor: panel.editorTitle ?? nameInWords(connection.start.editor), tool: panel.title };
  const holds = {
    editor: draft.text,
    tool: connection.events.findLast(({ patch }) =>
      changedNames(patch.shared).some((name) => name !== connection.start.editor),
    ),
  };

  function insert(text: string, placeholder?: RegExp): void {
    const view = editor.current as EditorView;
    // A cursor that was never placed is at the very start.
    if (view.state.selection.main.to === 0 && view.state.doc.length > 0)
      view.dispatch({
        changes: { from: view.state.doc.length, insert: '\n' },
        selection: { anchor: view.state.doc.length + 1 },
      });
    const line = view.state.doc.lineAt(view.state.selection.main.head);
    const match = placeholder?.exec(line.text);
    if (match)
      view.dispatch({
        selection: { anchor: line.from + match.index, head: line.from + match.index + match[0].length },
      });
    view.dispatch(view.state.replaceSelection(text), { scrollIntoView: true });
    setPane('editor');
    requestAnimationFrame(() => view.focus());
  }

  return (
    <WorkspaceFrame
      connection={connection}
      seat={seat}
      class={isMain ? 'wide-panel' : ''}
      phrases={phrases}
      pane={pane}
      setPane={setPane}
      names={names}
      holds={holds}
      work={draft}
      delivery={{ noun: names.editor.toLowerCase(), isEmpty: draft.text.trim() === '' }}
      editor={
        <EditorPane
          connection={connection}
          draft={draft}
          phrases={phrases}
          title={names.editor}
          preview={panel.forReading?.(draft.text, connection) ?? draft.text}
          handle={editor}
        />
      }
      tool={
        <>
          {seat.note && <small class="pane-note">{seat.note}</small>}
          <div class={isMain ? 'pane-stack' : 'pane-body'}>
            <Content connection={connection} insert={insert} save={() => draft.save()} />
          </div>
        </>
      }
    />
  );
}

interface FrameProps extends WorkspaceProps, Pick<ChatProps, 'phrases' | 'noticesOf' | 'requests'> {
  class: string;
  /** The one in front, where there is no room for all. */
  pane: Pane;
  setPane(pane: Pane): void;
  names: { editor: string; tool: string };
  /** A pane's tab gets a dot if this has changed since the pane was last in front. */
  holds: { editor: unknown; tool: unknown };
  work: UnsavedWork;
  delivery: Delivery;
  alerts?: ComponentChildren;
  editor: ComponentChildren;
  tool: ComponentChildren;
}

/** What every workspace has: the agent's state and controls, the chat, and places for two more panes. */
export function WorkspaceFrame(props: FrameProps): JSX.Element {
  const { connection, seat, phrases, pane, setPane, names, work, requests } = props;
  const [isFinishing, setFinishing] = useState(false);
  const pausing = useAction();
  const { state, status, offline } = connection;
  const [mood, doing] = agentNow(connection, phrases);
  // Only an agent that reports its activity works in turns, which can be cut short.
  const hasTurns = seat.isHosted || connection.events.some(({ type }) => type === 'activity');
  const branding = useBranding();
  useEffect(() => {
    document.title = pageTitle(branding, seat.title);
  }, []);

  const holds = { chat: state.chat.length, ...props.holds };
  const lastSeen = useRef<Record<Pane, unknown>>({ ...holds });
  lastSeen.current[pane] = holds[pane];
  const asks = (name: Pane): boolean =>
    (name === 'editor' && Boolean(work.clash)) || (name === (requests ? 'chat' : 'editor') && state.pending.size > 0);
  const hasNews = (name: Pane): boolean => lastSeen.current[name] !== holds[name] || (pane !== name && asks(name));

  return (
    <div class={`live ${props.class}`} data-pane={pane}>
      <div class="live-bar">
        <div>
          <h1>{seat.title}</h1>
          <p class={`presence ${mood}`} role="status">
            {doing}
          </p>
        </div>
        {hasTurns && mood === 'busy' && (
          <button
            type="button"
            disabled={pausing.isBusy}
            onClick={() => pausing.run(() => connection.perform({ type: 'interrupt' }))}
          >
            Interrupt
          </button>
        )}
        <button
          type="button"
          disabled={pausing.isBusy}
          onClick={() => pausing.run(() => connection.perform({ type: state.asleep ? 'wake' : 'sleep' }))}
        >
          {state.asleep ? 'Resume' : 'Pause'}
          <span class="wide-only">&nbsp;agent</span>
        </button>
        <button type="button" class="primary" onClick={() => setFinishing(true)}>
          Finish
        </button>
      </div>
      <div class="live-alerts" role="alert">
        {offline && (
          <p class="notice caution">{offline} Keep working: what you type is sent when the connection is back.</p>
        )}
        {status?.problem && <p class="notice error">{status.problem} You can carry on alone, and finish as usual.</p>}
        {pausing.outcome?.isError && <p class="notice error">{pausing.outcome.text}</p>}
        {props.alerts}
      </div>
      <nav class="tabs live-tabs" aria-label="Panels">
        {(Object.entries({ chat: 'Chat', ...names }) as [Pane, string][]).map(([name, text]) => (
          <button type="button" key={name} class={name} aria-pressed={pane === name} onClick={() => setPane(name)}>
            {text}
            {hasNews(name) && <span class="news" role="img" aria-label="has news" />}
          </button>
        ))}
      </nav>

      <section class="pane chat" aria-label="Chat">
        <Chat
          connection={connection}
          draft={work}
          phrases={phrases}
          noticesOf={props.noticesOf}
          requests={requests}
          onReview={() => setPane('editor')}
        />
      </section>
      <section class="pane editor" aria-label="Editor">
        {props.editor}
      </section>
      <section class="pane tool" aria-label={names.tool}>
        <div class="pane-head">
          <h2>{names.tool}</h2>
        </div>
        {props.tool}
      </section>

      {isFinishing && (
        <FinishDialog
          {...props.delivery}
          connection={connection}
          draft={work}
          phrases={phrases}
          onClose={() => setFinishing(false)}
        />
      )}
    </div>
  );
}
