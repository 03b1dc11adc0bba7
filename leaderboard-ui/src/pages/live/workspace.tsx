import type { EditorView } from '@codemirror/view';
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { pageTitle } from '../../../../src/http/pages.ts';
import type { SeatSummary } from '../../../../src/live/schema.ts';
import { useAction } from '../../use-action.ts';
import { nameInWords } from '../../viewer/value.tsx';
import { Chat } from './chat.tsx';
import type { Connection } from './connection.ts';
import { useDraft } from './draft.ts';
import { EditorPane } from './editor-pane.tsx';
import { FinishDialog } from './finish.tsx';
import type { Panel, Phrases } from './panel.ts';
import { editorText } from './shared-text.ts';
import { inWords } from './words.ts';

type Pane = 'chat' | 'editor' | 'tool';

function agentNow({ status, state, offline }: Connection, phrases?: Phrases): [mood: string, text: string] {
  const running = status?.running.find(({ member }) => member === 'agent');
  if (offline) return ['idle', 'Reconnecting…'];
  if (status?.agent === 'stopped') return ['stopped', 'The agent has stopped'];
  if (running) return ['busy', `The agent is ${inWords(running.action, 'underWay', phrases)}…`];
  if (state.asleep) return ['idle', 'The agent is paused'];
  if (status?.agent === 'away') return ['idle', 'The agent is not connected'];
  if (status?.isAgentDone) return ['ready', 'The agent thinks the work is done'];
  return status?.agent === 'thinking' ? ['busy', 'The agent is thinking…'] : ['ready', 'The agent is waiting'];
}

interface Props {
  connection: Connection;
  seat: SeatSummary;
  panel: Panel;
}

export function Workspace({ connection, seat, panel }: Props): JSX.Element {
  const draft = useDraft(connection, editorText(connection));
  const [pane, setPane] = useState<Pane>('chat');
  const [isFinishing, setFinishing] = useState(false);
  const editor = useRef<EditorView | null>(null);
  const pausing = useAction();
  const { state, status, offline } = connection;
  const { Content, phrases, isMain } = panel;
  const names = { editor: panel.editorTitle ?? nameInWords(connection.start.editor), tool: panel.title };
  const [mood, doing] = agentNow(connection, phrases);
  useEffect(() => {
    document.title = pageTitle(seat.title);
  }, []);

  // What each pane held when it was last in front, for a dot on its tab.
  const holds = {
    chat: state.chat.length,
    editor: draft.text,
    tool: connection.events.findLast(({ patch: { shared } }) =>
      Object.keys({ ...shared?.set, ...shared?.append }).some((name) => name !== connection.start.editor),
    ),
  };
  const lastSeen = useRef<Record<Pane, unknown>>({ ...holds });
  lastSeen.current[pane] = holds[pane];
  const hasNews = (name: Pane): boolean =>
    lastSeen.current[name] !== holds[name] ||
    (name === 'editor' && pane !== name && Boolean(draft.clash || state.pending.size));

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
    <div class={isMain ? 'live wide-panel' : 'live'} data-pane={pane}>
      <div class="live-bar">
        <div>
          <h1>{seat.title}</h1>
          <p class={`presence ${mood}`} role="status">
            {doing}
          </p>
        </div>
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
        <Chat connection={connection} draft={draft} phrases={phrases} onReview={() => setPane('editor')} />
      </section>
      <section class="pane editor" aria-label="Editor">
        <EditorPane
          connection={connection}
          draft={draft}
          phrases={phrases}
          title={names.editor}
          preview={panel.forReading?.(draft.text, connection) ?? draft.text}
          handle={editor}
        />
      </section>
      <section class="pane tool" aria-label={names.tool}>
        <div class="pane-head">
          <h2>{names.tool}</h2>
        </div>
        {seat.note && <small class="pane-note">{seat.note}</small>}
        <div class={isMain ? 'pane-stack' : 'pane-body'}>
          <Content connection={connection} insert={insert} save={() => draft.save()} />
        </div>
      </section>

      {isFinishing && (
        <FinishDialog
          connection={connection}
          draft={draft}
          phrases={phrases}
          noun={names.editor.toLowerCase()}
          onClose={() => setFinishing(false)}
        />
      )}
    </div>
  );
}
