import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Patch, SessionEvent, StartEvent } from '../../../src/gym/runtime/events.ts';
import { type FileList, isFileList } from '../../../src/gym/runtime/files.ts';
import { changedNames, type SessionState } from '../../../src/gym/runtime/state.ts';
import type { Components } from '../../../src/gym/runtime/workspace.ts';
import { Files } from './files.tsx';
import { isBlank, nameInWords, Value } from './value.tsx';

interface Props {
  start: StartEvent;
  state: SessionState;
  event: SessionEvent;
}

interface Part {
  title: string;
  value: Components[string];
  hasChanged: boolean;
}

const partsOf = (components: Components, changes: Patch['shared'], owner?: string): Part[] =>
  Object.entries(components).map(([name, value]) => ({
    title: `${nameInWords(name)}${owner ? `, seen only by ${owner}` : ''}`,
    value,
    hasChanged: changedNames(changes).includes(name),
  }));

/** What the event changed comes first, then the deliverable. Other parts are shown once they hold something. */
export function Workspace({ start, state, event: { index, patch } }: Props): JSX.Element {
  const { [start.editor]: deliverable = '', ...shared } = state.shared;
  const others = [
    ...[...state.pending.values()].map(({ id, requester, action }) => ({
      title: `${action.name}, which ${requester} asks to confirm (${id})`,
      value: action.args,
      hasChanged: patch.requested?.id === id,
    })),
    ...partsOf(shared, patch.shared),
    ...[...state.private].flatMap(([member, own]) =>
      partsOf(own, patch.private?.member === member ? patch.private : undefined, member),
    ),
  ];
  const parts = [
    ...partsOf({ [start.editor]: deliverable }, patch.shared),
    ...others.filter(({ value }) => !isBlank(value)),
  ].sort((a, b) => Number(b.hasChanged) - Number(a.hasChanged));

  // Only this pane scrolls, to the last item of a list that has grown and otherwise to its top.
  const pane = useRef<HTMLElement>(null);
  useEffect(() => {
    const hasGrown = Object.keys({ ...patch.shared?.append, ...patch.private?.append }).length > 0;
    const added = pane.current?.querySelector<HTMLElement>('details:first-of-type > ol > li:last-child');
    pane.current?.scrollTo(0, hasGrown && added ? added.offsetTop : 0);
  }, [index]);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be focusable
    <section class="card viewer-workspace" aria-label="Workspace" tabIndex={0} ref={pane}>
      <p class="eyebrow">The workspace after event {index}</p>
      {parts.map(({ title, value, hasChanged }) => (
        <details key={title} open>
          <summary>
            {title} {hasChanged && <span class="tag tie">changed</span>}
          </summary>
          {value === deliverable && isFileList(value) ? (
            <Files first={start.shared[start.editor] as FileList} files={value} />
          ) : isBlank(value) ? (
            <p class="about">Nothing is written yet.</p>
          ) : (
            <Value value={value} />
          )}
        </details>
      ))}
      <details>
        <summary>The task</summary>
        <Value value={start.description} />
      </details>
    </section>
  );
}
