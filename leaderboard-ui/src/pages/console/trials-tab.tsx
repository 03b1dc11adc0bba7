import type { JSX } from 'preact';
import type { Board } from '../../../../src/client/index.ts';
import type { TrialSession } from '../../../../src/trials/schema.ts';
import { client, type PageProps } from '../../api.ts';
import { Field } from '../../components/controls.tsx';
import { Section } from '../../components/figures.tsx';
import { Loaded } from '../../components/loaded.tsx';
import { Outcome } from '../../components/notices.tsx';
import { Snippet } from '../../components/snippet.tsx';
import { listTrials, SessionTable, SuiteTerms, TrialTable } from '../../components/trials.tsx';
import { href } from '../../location.ts';
import { useAction } from '../../use-action.ts';
import { useKeptForm } from '../../use-kept.ts';
import { useLoad } from '../../use-load.ts';

export function TrialsTab({ board, query }: PageProps): JSX.Element {
  if (board.suite) return query.trial ? <Sessions board={board} trial={query.trial} /> : <Trials board={board} />;
  return (
    <div class="card panel">
      <p>
        This board has no trials. In a trial, a vendor’s agent earns its rank by working through a suite of tasks with
        simulated users.
      </p>
      <Snippet
        label="To make a board with trials, start the server with"
        text="collabskill serve --suite trials=suite.toml"
      />
    </div>
  );
}

function Trials({ board }: { board: Board }): JSX.Element {
  const trials = useLoad(() => listTrials(board, true), [board.id]);
  return (
    <>
      <SuiteTerms board={board} />
      <Section title="Trials and practice runs">
        <Loaded load={trials}>
          {(rows) => (
            <TrialTable
              board={board}
              trials={rows}
              linkOf={({ id }) => href('/console', { tab: 'trials', trial: id })}
            />
          )}
        </Loaded>
      </Section>
    </>
  );
}

function Sessions({ board, trial }: { board: Board; trial: string }): JSX.Element {
  const params = { board: board.id, trial };
  const load = useLoad(() => client.call('GET /api/v1/boards/{board}/trials/{trial}', { params }), [params]);
  return (
    <Loaded load={load}>
      {(report) => (
        <>
          <TrialTable board={board} trials={[report]} />
          {report.results
            .filter(({ state }) => state === 'unscored')
            .map((result) => (
              <Unscored key={result.position} params={params} result={result} onChange={load.reload} />
            ))}
          <Section title="Sessions">
            <SessionTable results={report.results} logOf={(session) => href('/console', { tab: 'live', session })} />
          </Section>
        </>
      )}
    </Loaded>
  );
}

/** Every session must count, so one that no judge can score is the operator's to score. */
function Unscored(props: {
  params: { board: string; trial: string };
  result: TrialSession;
  onChange(): void;
}): JSX.Element {
  const { position, session, problem } = props.result;
  const action = useAction(props.onChange);
  const kept = useKeptForm(`console trial score ${session}`);
  const params = { ...props.params, position };
  const save = async ({ score }: Record<string, string>, form: HTMLFormElement): Promise<string> => {
    await client.call('PUT /api/v1/boards/{board}/trials/{trial}/sessions/{position}/score', {
      params,
      body: { score: Number(score) },
    });
    form.reset();
    return 'Saved.';
  };
  const retry = async (): Promise<string> => (await client.live.score(session as string)).problem ?? 'Scored.';
  return (
    <div class="card panel">
      <h2>Session {position} has no score</h2>
      <p>{problem}</p>
      <form class="controls" {...kept} onSubmit={action.submit(save)}>
        <Field label="Your score, from 0 to 100">
          <input name="score" type="number" min={0} max={100} step="any" required />
        </Field>
        <button type="submit" class="primary" disabled={action.isBusy}>
          Record this score
        </button>
        <button type="button" disabled={action.isBusy} onClick={() => action.run(retry)}>
          Ask the judge again
        </button>
      </form>
      <Outcome action={action} />
    </div>
  );
}
