import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { FAILURE_LABELS } from '../../../src/evaluation/output/measures.ts';
import type { ReportRun, ReportSession } from '../../../src/evaluation/output/report.ts';
import type { SessionEvent } from '../../../src/gym/runtime/events.ts';
import { Field } from '../components/controls.tsx';
import { Section } from '../components/figures.tsx';
import { count, fixed } from '../format.ts';
import { SessionViewer } from '../viewer/session-viewer.tsx';
import { embedded } from './embedded.ts';

const inBrief = ({ name, task, status, score, rounds, failures }: ReportSession): string =>
  `${task ? `${task} (${name})` : name}: ${status === 'scored' ? fixed(100 * (score ?? 0), 1) : status}, ${count(rounds, 'round')}${failures?.length ? `, ${count(failures.length, 'failure')}` : ''}`;

export function SessionList({ runs }: { runs: ReportRun[] }): JSX.Element {
  const [{ run, session }, choose] = useState({ run: 0, session: 0 });
  const { sessions } = runs[run];
  // Another run opens on the same case, so that the two can be compared.
  const chooseRun = (next: number): void =>
    choose({
      run: next,
      session: Math.max(
        0,
        runs[next].sessions.findIndex(({ name }) => name === sessions[session]?.name),
      ),
    });

  return (
    <Section
      title="Sessions"
      about="Choose an event to see the workspace as it then stood. Scores here are out of 100."
    >
      <div class="controls wide">
        <Field label="Run">
          <select value={run} onChange={({ currentTarget }) => chooseRun(currentTarget.selectedIndex)}>
            {runs.map(({ summary }, at) => (
              <option key={summary.run} value={at}>
                {summary.run}
              </option>
            ))}
          </select>
        </Field>
        <Field label="Session">
          <select
            value={session}
            onChange={({ currentTarget }) => choose({ run, session: currentTarget.selectedIndex })}
          >
            {sessions.map((one, at) => (
              <option key={one.name} value={at}>
                {inBrief(one)}
              </option>
            ))}
          </select>
        </Field>
      </div>
      {sessions[session] && (
        <Opened key={`${run}-${session}`} id={`log-${run}-${session}`} session={sessions[session]} />
      )}
    </Section>
  );
}

function Opened({ id, session: { utility, failures = [] } }: { id: string; session: ReportSession }): JSX.Element {
  const events = useMemo(() => embedded<SessionEvent[]>(id), [id]);
  const [cited, setCited] = useState<{ at?: number; clicks: number }>({ clicks: 0 });
  const show = (number: number): void =>
    setCited({ at: events?.findIndex(({ index }) => index === number), clicks: cited.clicks + 1 });

  return (
    <>
      {failures.length > 0 && (
        <ul class="notice caution findings" aria-label="Model-labelled failures">
          {failures.map(({ kind, explanation, events: numbers }) => (
            <li>
              <b>{FAILURE_LABELS[kind]}.</b> {explanation}
              {numbers.map((number) => (
                <button key={number} type="button" disabled={!events} onClick={() => show(number)}>
                  #{number}
                </button>
              ))}
            </li>
          ))}
        </ul>
      )}
      {events ? (
        <SessionViewer key={cited.clicks} events={events} utility={utility} at={cited.at} />
      ) : (
        <p class="empty">The report had no room for this log. Evaluate fewer sessions at a time to see it.</p>
      )}
    </>
  );
}
