import { pythonLanguage } from '@codemirror/lang-python';
import { keymap } from '@codemirror/view';
import type { JSX } from 'preact';
import { Outcome } from '../../leaderboard-ui/src/components/notices.tsx';
import { Table } from '../../leaderboard-ui/src/components/table.tsx';
import { count } from '../../leaderboard-ui/src/format.ts';
import { CodeEditor } from '../../leaderboard-ui/src/pages/live/code-editor.tsx';
import { Follow } from '../../leaderboard-ui/src/pages/live/follow.tsx';
import type { Panel, PanelProps, Phrases } from '../../leaderboard-ui/src/pages/live/panel.ts';
import { useKept } from '../../leaderboard-ui/src/pages/live/use-kept.ts';
import { useAction } from '../../leaderboard-ui/src/use-action.ts';
import { Value } from '../../leaderboard-ui/src/viewer/value.tsx';
import type { CellResult } from '../../src/gym/runtime/kernel.ts';

const RUN = 'EXECUTE_JUPYTER_CELL';

type Cell = CellResult & { code: string };

function Output({ cell: { output, plots, table }, number }: { cell: Cell; number: number }): JSX.Element {
  const printed = table
    ? output
        .split('\n')
        .slice(0, -table.lines - 1)
        .join('\n')
    : output;
  const [headings, ...rows]: string[][] = table?.rows ?? [];
  return (
    <>
      {printed.trim() && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be focusable
        <pre class="output" tabIndex={0}>
          {printed}
        </pre>
      )}
      {table && (
        <>
          <Table
            label={`Table of cell ${number}`}
            rows={rows}
            columns={headings.map((heading, at) => [heading || 'Row', (row: string[]) => row[at]])}
          />
          <small>
            {count(table.shape[0], 'row')}, {count(table.shape[1], 'column')}
          </small>
        </>
      )}
      {plots.map((plot) => (
        <Value value={plot} />
      ))}
    </>
  );
}

const phrases: Phrases = { [RUN]: () => ['ran', 'running', 'a cell'] };

function Notebook({ connection, storageKey }: PanelProps): JSX.Element {
  const typed = useKept(storageKey);
  const action = useAction();
  const cells = connection.events.flatMap((event) => {
    const added = (event.patch.shared?.append?.jupyter_history ?? []) as Cell[];
    return added.map((cell) => ({ cell, member: event.type === 'act' ? event.member : '' }));
  });
  const running = (connection.status?.running ?? []).flatMap(({ member, action: act }) =>
    act.type === 'task' && act.name === RUN ? { member, code: String(act.args.code) } : [],
  );
  const files = /working folder: (.+?)\. Some/.exec(connection.start.description)?.[1];

  function run(): boolean {
    const code = typed.read();
    if (code.trim() === '') return true;
    typed.write('');
    const putBack = (error: Error): never => {
      typed.write(`${code}\n${typed.read()}`.trim());
      throw error;
    };
    void action.run(() => connection.run(RUN, { code }).catch(putBack));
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
                onClick={() => typed.write(`${typed.read()}\n${cell.code}`.trim())}
              >
                Reuse
              </button>
            </div>
            <pre class="code">{cell.code}</pre>
            <Output cell={cell} number={at + 1} />
          </div>
        ))}
        {running.map(({ member, code }) => (
          <div class="cell">
            <span class="speaker">[*] {member === 'user' ? 'You' : 'Agent'}, running…</span>
            <pre class="code">{code}</pre>
          </div>
        ))}
        <Outcome action={action} />
      </Follow>
      <div class="composer">
        <CodeEditor
          label="Python cell"
          hint="Python. Shift+Enter runs it"
          read={typed.read}
          onType={typed.write}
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
