import { pythonLanguage } from '@codemirror/lang-python';
import { keymap } from '@codemirror/view';
import type { JSX } from 'preact';
import { CodeEditor } from '../../leaderboard-ui/src/pages/live/code-editor.tsx';
import { Follow } from '../../leaderboard-ui/src/pages/live/follow.tsx';
import { useOutbox } from '../../leaderboard-ui/src/pages/live/outbox.ts';
import type { Panel, PanelProps, Phrases } from '../../leaderboard-ui/src/pages/live/panel.ts';
import { type Cell, CellOutput } from '../../leaderboard-ui/src/viewer/cell-output.tsx';

const RUN = 'EXECUTE_JUPYTER_CELL';

const phrases: Phrases = { [RUN]: () => ['ran', 'running', 'a cell'] };

function Notebook({ connection }: PanelProps): JSX.Element {
  const outbox = useOutbox(connection, 'cell', (code) => ({ type: 'task', name: RUN, args: { code } }));
  const cells = connection.events.flatMap((event) => {
    const added = (event.patch.shared?.append?.jupyter_history ?? []) as Cell[];
    return added.map((cell) => ({ cell, member: event.type === 'act' ? event.member : '' }));
  });
  const running = (connection.status?.running ?? []).flatMap(({ member, action: act }) =>
    act.type === 'task' && act.name === RUN ? { member, code: String(act.args.code) } : [],
  );
  const files = /working folder: (.+?)\. Some/.exec(connection.start.description)?.[1];

  const waiting = outbox.waiting.slice(running.some(({ member }) => member === 'user') && !connection.offline ? 1 : 0);

  function run(): boolean {
    outbox.send();
    return true;
  }

  return (
    <>
      <Follow label="Cells">
        {files && <small>Files: {files}</small>}
        {cells.map(({ cell, member }, at) => (
          <div class="cell">
            <div class="cell-head">
              <span class="speaker">
                [{at + 1}] {member === 'user' ? 'You' : 'Agent'}
              </span>
              <button
                type="button"
                aria-label={`Reuse cell ${at + 1}`}
                onClick={() => outbox.type((typed) => `${typed}\n${cell.code}`.trim())}
              >
                Reuse
              </button>
            </div>
            <pre class="code">{cell.code}</pre>
            <CellOutput cell={cell} number={at + 1} />
          </div>
        ))}
        {running.map(({ member, code }) => (
          <div class="cell">
            <span class="speaker">[*] {member === 'user' ? 'You' : 'Agent'}, running…</span>
            <pre class="code">{code}</pre>
          </div>
        ))}
        {waiting.map((code) => (
          <div class="cell">
            <span class="speaker">[ ] You, waiting to run…</span>
            <pre class="code">{code}</pre>
          </div>
        ))}
        {outbox.refusal && <p class="notice error">The cell was not run, and is back in the box. {outbox.refusal}</p>}
      </Follow>
      <div class="composer">
        <CodeEditor
          label="Python cell"
          hint="Python. Shift+Enter runs it"
          read={outbox.read}
          onType={outbox.type}
          extensions={[keymap.of(['Shift-Enter', 'Mod-Enter'].map((key) => ({ key, run }))), pythonLanguage]}
        />
        <button type="button" class="primary" onClick={run}>
          Run
        </button>
      </div>
    </>
  );
}

export default { title: 'Notebook', editorTitle: 'Finding', isMain: true, Content: Notebook, phrases } satisfies Panel;
