import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Field } from '../../components/controls.tsx';
import type { Version } from './connection.ts';
import { Difference } from './difference.tsx';
import type { Draft } from './draft.ts';
import { whoIs } from './words.ts';

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });

const labelOf = ({ event }: Version, number: number): string =>
  `${number}. ${event.type === 'act' ? whoIs(event.member) : 'At the start'}, ${TIME.format(event.at)}`;

/** The earlier versions of a draft's text. Restoring one is an edit like any other, so it loses no later version. */
export function Versions({ draft, onRestored }: { draft: Draft; onRestored(): void }): JSX.Element {
  const versions = draft.shared.versions();
  const [chosen, choose] = useState(Math.max(0, versions.length - 2));
  if (versions.length === 1) return <small>Each saved version will be listed here.</small>;
  const { text } = versions[chosen];

  function restore(): void {
    draft.type(text);
    void draft.save();
    onRestored();
  }

  return (
    <div class="versions">
      <div class="controls">
        <Field label="Version">
          <select value={chosen} onChange={({ currentTarget }) => choose(Number(currentTarget.value))}>
            {versions.map((version, at) => <option value={at}>{labelOf(version, at + 1)}</option>).reverse()}
          </select>
        </Field>
        <button type="button" class="primary" disabled={!draft.isSaved || text === draft.text} onClick={restore}>
          Restore
        </button>
      </div>
      <p>
        <small>
          {draft.isSaved
            ? 'Restoring it makes these changes. The present text stays in the history.'
            : 'You can restore it once your last edit is saved.'}
        </small>
      </p>
      <Difference label="What restoring would change" before={draft.text} after={text} />
    </div>
  );
}
