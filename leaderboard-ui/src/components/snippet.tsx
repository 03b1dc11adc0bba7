import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { Field } from './controls.tsx';

export function Snippet({ label, text }: { label: string; text: string }): JSX.Element {
  const input = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  const lines = text.split('\n').length;
  const [result, setResult] = useState('Copy');
  const copy = async (): Promise<void> => {
    input.current?.select();
    try {
      await navigator.clipboard.writeText(text);
      setResult('Copied');
    } catch {
      // There is no clipboard over plain HTTP, but the text is selected.
      setResult('Selected');
    }
  };
  return (
    <div class="controls snippet">
      <Field label={label}>
        {lines > 1 ? (
          <textarea ref={input} readOnly rows={lines + 1} wrap="off" value={text} />
        ) : (
          <input ref={input} readOnly value={text} />
        )}
      </Field>
      <button type="button" onClick={copy} aria-label={`${result}: ${label}`}>
        {result}
      </button>
    </div>
  );
}
