import { Fragment, type JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Json } from '../../../src/gym/runtime/json.ts';
import type { ToolCall, Transcript, TranscriptStep } from '../../../src/transcripts/transcript.ts';
import { clock, Scrubber, useScrollToChosen } from './stepping.tsx';
import { isBlank, Value } from './value.tsx';
import './viewer.css';

const LONGEST = { speech: 400, deed: 80 };

interface Row {
  step: TranscriptStep;
  /** Over the first step of a sub-agent. */
  heading?: string;
}

function rowsOf({ steps, subagents }: Transcript, numbers: number[] = []): Row[] {
  const heading = numbers.length > 0 ? `Sub-agent ${numbers.join('.')}` : undefined;
  return [
    ...steps.map((step, at) => ({ step, heading: at === 0 ? heading : undefined })),
    ...subagents.flatMap((subagent, at) => rowsOf(subagent, [...numbers, at + 1])),
  ];
}

const shortened = (text: string, length: number): string => (text.length > length ? `${text.slice(0, length)}…` : text);

/** Any log that `readTranscript` reads: a timeline, beside the chosen step in full. Nothing in it is taken for markup. */
export function TranscriptViewer({ transcript }: { transcript: Transcript }): JSX.Element {
  const rows = useMemo(() => rowsOf(transcript), [transcript]);
  const [wanted, choose] = useState(0);
  const chosen = Math.min(wanted, rows.length - 1);
  const box = useScrollToChosen(chosen);
  const { startedAt, damagedLines } = transcript;
  if (rows.length === 0) return <p class="about">The transcript holds no messages.</p>;

  return (
    <>
      {damagedLines ? <p class="about">Damaged lines of the log that are left out: {damagedLines}.</p> : null}
      <div class="viewer">
        <Scrubber label="Step" last={rows.length - 1} chosen={chosen} onChoose={choose} />
        <section class="card" aria-label="Timeline" ref={box}>
          {rows.map(({ step, heading }, at) => (
            <Fragment key={at}>
              {heading && (
                <p class="viewer-round">
                  <b>{heading}</b>
                </p>
              )}
              <button
                type="button"
                class={`viewer-event by-${step.source}`}
                aria-current={at === chosen ? 'step' : undefined}
                onClick={() => choose(at)}
              >
                <small>
                  #{at + 1}
                  {step.at !== undefined && startedAt !== undefined && ` · ${clock(step.at - startedAt)}`} ·{' '}
                  {step.member ?? step.source}
                </small>
                <StepSummary step={step} />
              </button>
            </Fragment>
          ))}
        </section>
        <StepDetail key={chosen} step={rows[chosen].step} number={chosen + 1} />
      </div>
    </>
  );
}

function StepSummary({ step }: { step: TranscriptStep }): JSX.Element {
  const { source, text, reasoning = '', isOwnWork, toolCalls = [] } = step;
  const isSpeech = source !== 'system' && !isOwnWork && text !== '';
  return (
    <>
      {isSpeech ? (
        <span class="viewer-speech">{shortened(text, LONGEST.speech)}</span>
      ) : (
        <span class="viewer-deed">{shortened(text || reasoning, LONGEST.deed)}</span>
      )}
      {toolCalls.map(({ name, arguments: input, hasFailed }) => (
        <span class={hasFailed ? 'viewer-failure' : 'viewer-deed'}>
          {hasFailed && 'Failed: '}
          {shortened(`${name} ${Object.values(input).find((value) => typeof value === 'string') ?? ''}`, LONGEST.deed)}
        </span>
      ))}
    </>
  );
}

function StepDetail({ step, number }: { step: TranscriptStep; number: number }): JSX.Element {
  const { text, reasoning, model, tokens, toolCalls = [] } = step;
  const spent = tokens && `${tokens.input.toLocaleString('en')} tokens in, ${tokens.output.toLocaleString('en')} out`;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be focusable
    <section class="card viewer-workspace" aria-label="Chosen step" tabIndex={0}>
      <p class="eyebrow">{[`Step ${number}`, model, spent].filter(Boolean).join(' · ')}</p>
      {text && <p class="viewer-speech">{text}</p>}
      {reasoning && (
        <details open={!text && toolCalls.length === 0}>
          <summary>Reasoning</summary>
          <p class="viewer-speech">{reasoning}</p>
        </details>
      )}
      {toolCalls.map((call) => (
        <CallDetail call={call} />
      ))}
    </section>
  );
}

function CallDetail({ call: { name, arguments: input, result, hasFailed } }: { call: ToolCall }): JSX.Element {
  return (
    <details open>
      <summary>
        {name} {hasFailed && <span class="tag caution">failed</span>}
      </summary>
      {!isBlank(input as Json) && (
        <dl>
          {Object.entries(input).map(([parameter, value]) => (
            <div key={parameter}>
              <dt>{parameter}</dt>
              <dd>
                <Value value={typeof value === 'string' ? value : JSON.stringify(value, null, 2)} />
              </dd>
            </div>
          ))}
        </dl>
      )}
      {result ? <Value value={{ result }} /> : <p class="about">The log holds no result.</p>}
    </details>
  );
}
