import { markdownLanguage } from '@codemirror/lang-markdown';
import type { EditorView } from '@codemirror/view';
import type { JSX, RefObject } from 'preact';
import { useState } from 'preact/hooks';
import type { Confirmation } from '../../../../src/gym/runtime/events.ts';
import { merge } from '../../../../src/gym/runtime/merge.ts';
import { Markdown } from '../../components/markdown.tsx';
import { Outcome } from '../../components/notices.tsx';
import { useAction } from '../../use-action.ts';
import { CodeEditor } from './code-editor.tsx';
import { type Connection, EDIT } from './connection.ts';
import { Difference } from './difference.tsx';
import type { Draft } from './draft.ts';
import type { Phrases } from './panel.ts';
import { Versions } from './versions.tsx';
import { inWords } from './words.ts';

const MODES = ['Write', 'Preview', 'History', 'Guide'] as const;

/** A task's description is wrapped for models. Its short lines, such as a layout, are meant. */
const unwrapped = (text: string): string => text.replace(/(?<=.{105})\n(?=\w)/g, ' ');

interface Props {
  connection: Connection;
  draft: Draft;
  phrases?: Phrases;
}

export function EditorPane({
  connection,
  draft,
  phrases,
  title,
  preview,
  handle,
}: Props & { title: string; preview: string; handle: RefObject<EditorView | null> }): JSX.Element {
  const [mode, setMode] = useState<(typeof MODES)[number]>('Write');
  const [proposal, ...others] = connection.state.pending.values();
  return (
    <>
      <div class="pane-head">
        <h2>{title}</h2>
        <SaveState connection={connection} draft={draft} />
        <div class="tabs">
          {MODES.map((name) => (
            <button type="button" key={name} aria-pressed={mode === name} onClick={() => setMode(name)}>
              {name}
            </button>
          ))}
        </div>
      </div>
      <Clash draft={draft} />
      {!draft.clash && proposal && (
        <Proposal
          key={proposal.id}
          connection={connection}
          draft={draft}
          phrases={phrases}
          proposal={proposal}
          more={others.length}
        />
      )}
      <div class="pane-editor" hidden={mode !== 'Write'}>
        <CodeEditor
          label={title}
          hint="You and the agent both write here. It is saved as you type."
          read={() => draft.text}
          onType={(text) => draft.type(text)}
          extensions={markdownLanguage}
          handle={handle}
        />
      </div>
      {mode !== 'Write' && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be focusable
        <section class="pane-body" aria-label={mode} tabIndex={0}>
          {mode === 'Preview' && <Markdown text={preview || '*Nothing is written yet.*'} />}
          {mode === 'History' && <Versions draft={draft} onRestored={() => setMode('Write')} />}
          {mode === 'Guide' && <Markdown text={unwrapped(connection.start.description)} />}
        </section>
      )}
    </>
  );
}

export function SaveState({ connection, draft }: Props): JSX.Element {
  return (
    <small class="saved">
      {draft.isSaved ? 'Saved' : draft.clash || draft.refusal || connection.offline ? 'Not saved' : 'Saving…'}
    </small>
  );
}

/** Why a draft is not saved, with the choices that settle a clash. */
export function Clash({ draft }: { draft: Draft }): JSX.Element | null {
  if (!draft.clash)
    return draft.refusal && !draft.isSaved ? (
      <p class="notice error">Your text is kept in this browser, but not saved. {draft.refusal}</p>
    ) : null;
  return (
    <div class="decision clash" role="alert">
      <p>
        <strong>You and the agent changed the same passage.</strong> Your text is untouched. The agent's would change it
        like this:
      </p>
      <Difference label="The agent's version" before={draft.clash.mine} after={draft.clash.theirs} />
      <button type="button" class="primary" onClick={() => draft.resolve('mine')}>
        Keep mine
      </button>
      <button type="button" onClick={() => draft.resolve('theirs')}>
        Take the agent's
      </button>
      <button type="button" onClick={() => draft.resolve('both')}>
        Add it below mine
      </button>
    </div>
  );
}

function Proposal({
  connection,
  draft,
  phrases,
  proposal,
  more,
}: Props & { proposal: Confirmation; more: number }): JSX.Element {
  const action = useAction();
  const { id, action: asked } = proposal;
  const [base, proposed] = [connection.texts[asked.basedOn ?? -1] ?? connection.text, String(asked.args.text)];
  const merged = asked.name === EDIT ? merge(base, proposed, draft.text) : '';
  const answer = (type: 'accept' | 'reject') => (): Promise<void> =>
    action.run(() => draft.save().then(() => connection.perform({ type, id })));
  return (
    <div class="decision">
      <p>
        <strong>The agent proposes {asked.name === EDIT ? 'this change' : inWords(asked, 'underWay', phrases)}.</strong>{' '}
        {merged === undefined && 'You have since changed the same passage, so it no longer fits.'}{' '}
        {more > 0 && <span class="tag">{more} more</span>}
      </p>
      {asked.name === EDIT && (
        <Difference
          label="Proposed change"
          before={merged === undefined ? base : draft.text}
          after={merged ?? proposed}
        />
      )}
      <button type="button" class="primary" disabled={action.isBusy || merged === undefined} onClick={answer('accept')}>
        Accept
      </button>
      <button type="button" disabled={action.isBusy} onClick={answer('reject')}>
        Reject
      </button>
      <Outcome action={action} />
    </div>
  );
}
