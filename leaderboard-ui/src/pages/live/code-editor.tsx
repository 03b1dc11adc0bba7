import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { Annotation, EditorState, type Extension, StateField, Transaction } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, keymap, placeholder } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import type { JSX, RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { editsBetween } from '../../../../src/gym/runtime/merge.ts';

const fromOutside = Annotation.define<boolean>();
const arrival = Decoration.mark({ class: 'arrived' });

/** Marks what someone else has just written, until the person types. */
const arrivals = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, transaction) {
    if (!transaction.docChanged) return marks;
    const ranges: ReturnType<typeof arrival.range>[] = [];
    if (transaction.annotation(fromOutside))
      transaction.changes.iterChangedRanges(
        (_from, _to, from, to) => from < to && ranges.push(arrival.range(from, to)),
      );
    return Decoration.set(ranges);
  },
  provide: (field) => EditorView.decorations.from(field),
});

const colours = HighlightStyle.define([
  { tag: [tags.heading, tags.strong], fontWeight: '650' },
  { tag: tags.emphasis, fontStyle: 'italic' },
  { tag: [tags.keyword, tags.link], color: 'var(--accent)' },
  { tag: tags.string, color: 'var(--good)' },
  { tag: tags.number, color: 'var(--caution)' },
  { tag: [tags.comment, tags.processingInstruction], color: 'var(--quiet)' },
]);

interface Props {
  label: string;
  hint: string;
  /** Read when the editor is drawn, so that it is never older than a keystroke. */
  read(): string;
  onType(text: string): void;
  extensions: Extension;
  handle?: RefObject<EditorView | null>;
}

/** A new text arrives as the least change, so the cursor stays where it is and undo takes back only one's own typing. */
export function CodeEditor({ label, hint, read, onType, extensions, handle }: Props): JSX.Element {
  const [parent, view] = [useRef<HTMLDivElement>(null), useRef<EditorView | null>(null)];

  useLayoutEffect(() => {
    const editor = new EditorView({
      parent: parent.current as HTMLElement,
      doc: read(),
      extensions: [
        extensions,
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        syntaxHighlighting(colours),
        arrivals,
        placeholder(hint),
        // So that positions are those of the shared text, even if it has CRLF.
        EditorState.lineSeparator.of('\n'),
        EditorView.clipboardInputFilter.of((text) => text.replace(/\r\n?/g, '\n')),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((one) => one.annotation(fromOutside))) onType(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    if (handle) handle.current = editor;
    return () => editor.destroy();
  }, []);

  useLayoutEffect(() => {
    const [shown, wanted] = [String(view.current?.state.doc), read()];
    const annotations = [fromOutside.of(true), Transaction.addToHistory.of(false)];
    if (shown !== wanted) view.current?.dispatch({ changes: editsBetween(shown, wanted), annotations });
  });

  return <div class="code-editor" ref={parent} />;
}
