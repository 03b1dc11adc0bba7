import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { LineProblem } from '../../../../src/gym/runtime/environment.ts';
import { useLoad } from '../../use-load.ts';
import type { Connection } from './connection.ts';
import type { UnsavedWork } from './draft.ts';
import { useUnsent } from './outbox.ts';
import type { Phrases } from './panel.ts';
import { inWords } from './words.ts';

export interface Delivery {
  /** What is delivered, such as "plan". */
  noun: string;
  isEmpty: boolean;
  /** Anything else that finishing now would leave out, as sentences. */
  waits?: string[];
}

interface Props extends Delivery {
  connection: Connection;
  draft: UnsavedWork;
  phrases?: Phrases;
  onClose(): void;
}

/** Each thing that finishing now would leave out. */
function useWaits({ connection, draft, phrases, noun, waits = [] }: Props): string[] {
  const unsent = useUnsent(connection);
  const running = connection.status?.running ?? [];
  const isSending = unsent.length > running.filter(({ member }) => member === 'user').length;
  const edit = draft.clash || draft.refusal ? `Go back to the ${noun} to settle it.` : 'It is being sent.';
  return [
    ...(draft.isSaved ? [] : [`Your last edit is not saved. ${edit}`]),
    ...waits,
    ...(isSending ? ['What you last sent has not arrived.'] : []),
    ...running.map(
      ({ member, action }) =>
        `${member === 'user' ? 'You are' : 'The agent is'} ${inWords(action, 'underWay', phrases)}.`,
    ),
  ];
}

/** The page does the waiting, not the session, so the person can go back to work at any point and lose nothing. */
export function FinishDialog(props: Props): JSX.Element {
  const { connection, draft, noun, isEmpty, onClose } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  const [stage, setStage] = useState<'asking' | 'waiting' | 'sending'>('asking');
  const [refusal, setRefusal] = useState<string>();
  const waits = useWaits(props);
  const check = useLoad(() => connection.client.proofread(), [connection.versions.length, connection.offline]);
  const isSaving = !draft.isSaved && !draft.clash && !draft.refusal;

  useEffect(() => {
    dialog.current?.showModal();
    void draft.save();
  }, []);
  useEffect(() => {
    if (stage === 'waiting' && waits.length === 0) setStage('sending');
  });
  useEffect(() => {
    if (stage !== 'sending') return;
    const leaving = new AbortController();
    void connection.act({ type: 'finish' }, connection.seen, { signal: leaving.signal }).then((receipt) => {
      if (receipt.ok || leaving.signal.aborted) return;
      setRefusal(receipt.error);
      setStage('asking');
    });
    return () => leaving.abort();
  }, [stage]);

  return (
    <dialog ref={dialog} aria-labelledby="leaving" onClose={onClose}>
      <h2 id="leaving">Finish the session?</h2>
      <p>
        {isEmpty ? 'Nothing is written yet, so nothing would be delivered.' : `The ${noun} is delivered as it stands.`}{' '}
        {connection.state.pending.size > 0 && 'A proposed change is still unanswered, and would be left out.'}
      </p>
      <div role="status">
        <UnreadLines lines={check.data ?? []} />
        {stage === 'asking' && isSaving && (
          <p class="notice">Your last edit is not saved yet. If this lasts, check your connection.</p>
        )}
        {stage === 'waiting' && <p class="notice">Waiting to finish. {waits.join(' ')}</p>}
        {stage === 'sending' && (
          <p class="notice">{connection.offline ? 'Waiting for the connection, to finish.' : 'Finishing…'}</p>
        )}
        {stage === 'asking' && refusal && <p class="notice error">{refusal}</p>}
      </div>
      <form method="dialog" class="controls">
        <button type="submit">Keep working</button>
        <button
          type="button"
          class="primary"
          disabled={stage === 'sending' || (stage === 'asking' && !connection.offline && (isSaving || check.isLoading))}
          onClick={() => setStage(stage === 'asking' && waits.length > 0 ? 'waiting' : 'sending')}
        >
          {stage === 'waiting' ? 'Finish without waiting' : 'Finish and rate'}
        </button>
      </form>
    </dialog>
  );
}

function UnreadLines({ lines }: { lines: LineProblem[] }): JSX.Element | null {
  if (lines.length === 0) return null;
  return (
    <div class="notice caution">
      The scorer cannot use these lines as they are, which may cost points:
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be focusable */}
      <ul class="unread-lines" tabIndex={0}>
        {lines.map(({ line, text, problem }) => (
          <li>
            <strong>Line {line}:</strong> {text}
            <small>{problem}</small>
          </li>
        ))}
      </ul>
    </div>
  );
}
