import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Ending } from '../../../../src/gym/runtime/events.ts';
import type { SeatSummary } from '../../../../src/live/schema.ts';
import { Field } from '../../components/controls.tsx';
import { EpisodeLink } from '../../components/episode-link.tsx';
import { Figure, Figures } from '../../components/figures.tsx';
import { Heading } from '../../components/heading.tsx';
import { Markdown } from '../../components/markdown.tsx';
import { Outcome } from '../../components/notices.tsx';
import { ShowingChoice } from '../../components/showing-choice.tsx';
import { saveFile } from '../../save-file.ts';
import { useAction } from '../../use-action.ts';
import { forgetKept, useKeptForm } from '../../use-kept.ts';
import type { Connection } from './connection.ts';
import { unsavedTexts } from './draft.ts';
import { useUnsent } from './outbox.ts';
import type { FilesPanel, Panel } from './panel.ts';
import { editorText } from './shared-text.ts';
import './review.css';

const RECHECK_MS = 1500;

const CUT_SHORT: Partial<Record<Ending['reason'], string>> = {
  'step-limit': 'The session reached its limit of steps.',
  deadline: 'The session reached its time limit.',
};

const PREFERRED = {
  team: 'You preferred the result that you made together.',
  autonomous: 'You preferred the result that an agent made alone.',
  tie: 'You found the two results equally good.',
};

interface Step {
  connection: Connection;
  onDone(seat: SeatSummary): void;
}

export function Review({
  connection,
  seat: first,
  again,
  panel,
}: {
  connection: Connection;
  seat: SeatSummary;
  again: string | null;
  panel: Panel | FilesPanel;
}): JSX.Element {
  const [seat, setSeat] = useState(first);
  const { ratings, score, episode, preferred, returnTo, problem } = seat;
  const { reason } = connection.events.at(-1) as Ending;
  const isScoring = ratings !== null && !episode && !problem && !returnTo;
  const files = 'Delivered' in panel ? panel : undefined;
  const result =
    ('forReading' in panel ? panel.forReading?.(connection.text, connection) : undefined) ?? connection.text;
  const unsent = [
    ...(files?.unsavedTexts(connection) ?? unsavedTexts(connection, editorText(connection))),
    ...useUnsent(connection).map(({ text }) => text),
  ];
  useRechecks({ connection, onDone: setSeat }, isScoring);
  useEffect(() => {
    if (ratings && unsent.length === 0) void forgetKept(connection.keptAs);
  }, [ratings !== null]);
  return (
    <>
      <Heading title={ratings ? 'Thank you' : 'How did it go?'}>
        {CUT_SHORT[reason]} {ratings ? 'Your ratings are saved.' : 'Two questions, and then you are done.'}
      </Heading>
      {!ratings && <RatingForm connection={connection} onDone={setSeat} />}
      {isScoring && score === null && (
        <p class="notice" role="status">
          The work is being scored. You need not wait: the score will be at this address.
        </p>
      )}
      {score !== null && (
        <Figures>
          <Figure
            label="Score, of 100"
            value={Number(score.toFixed(1))}
            note={seat.case === null ? 'From your rating of the outcome' : "From the task's scorer"}
          />
          {episode && (
            <Figure
              label="Recorded"
              value={
                episode.number ? (
                  <EpisodeLink number={episode.number} board={episode.board}>
                    Episode {episode.number}
                  </EpisodeLink>
                ) : (
                  'Yes'
                )
              }
              note={<a href={`/?board=${episode.board}`}>See the board</a>}
            />
          )}
        </Figures>
      )}
      {ratings && problem && !returnTo && (
        <p class="notice caution">The session is saved, but not on a board. {problem}</p>
      )}
      {ratings && seat.canCompare && !preferred && <BlindChoice connection={connection} onDone={setSeat} />}
      {preferred && <p class="notice">{PREFERRED[preferred]}</p>}
      {ratings && (
        <div class="controls">
          {returnTo && (
            <a class="button primary" href={returnTo}>
              Back to the study
            </a>
          )}
          {again && !returnTo && (
            <a class="button primary" href={again}>
              Start another session
            </a>
          )}
          {!files && (
            <button type="button" onClick={() => saveFile(`${seat.task}.md`, new Blob([result]))}>
              Download the result
            </button>
          )}
        </div>
      )}
      {(!ratings || preferred || !seat.canCompare) && (
        <section class="card panel">
          <h2>What you delivered</h2>
          {files ? <files.Delivered connection={connection} /> : <Markdown text={result || '*Nothing.*'} />}
        </section>
      )}
      {ratings && !returnTo && (
        <ShowingChoice
          showsFiles={seat.showsFiles}
          choose={(shows) => connection.client.chooseShowing(shows).then(setSeat)}
        />
      )}
      {unsent.length > 0 && (
        <section class="card panel unsent-work">
          <h2>Not delivered</h2>
          <p class="about">
            The session ended before this arrived. This browser keeps it for two weeks, for you to copy.
          </p>
          {unsent.map((text) => (
            <pre>{text}</pre>
          ))}
        </section>
      )}
    </>
  );
}

/** Reads how the session stands, again and again, since a judge can take minutes. */
function useRechecks({ connection, onDone }: Step, isWanted: boolean): void {
  useEffect(() => {
    if (!isWanted) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const recheck = async (): Promise<void> => {
      const seat = await connection.client.summary().catch(() => undefined);
      if (timer === undefined) return;
      timer = setTimeout(recheck, RECHECK_MS);
      if (seat) onDone(seat);
    };
    timer = setTimeout(recheck, RECHECK_MS);
    return () => {
      clearTimeout(timer);
      timer = undefined;
    };
  }, [isWanted]);
}

function Scale({ name, question, ends }: { name: string; question: string; ends: [string, string] }): JSX.Element {
  return (
    <fieldset class="scale">
      <legend>{question}</legend>
      {[1, 2, 3, 4, 5].map((value) => (
        <label key={value}>
          <input type="radio" name={name} value={value} required />
          {value}
        </label>
      ))}
      <small>{ends[0]}</small>
      <small>{ends[1]}</small>
    </fieldset>
  );
}

function RatingForm({ connection, onDone }: Step): JSX.Element {
  const action = useAction();
  // The ratings are stored at once, but the reply waits for the score.
  useRechecks({ connection, onDone }, action.isBusy);
  async function rate({ outcome, collaboration, comment }: Record<string, string>): Promise<string> {
    onDone(
      await connection.client.rate({
        outcome: Number(outcome),
        collaboration: Number(collaboration),
        comment: comment || undefined,
      }),
    );
    return '';
  }
  return (
    <form
      {...useKeptForm(`${connection.keptAs} ratings`)}
      class="card panel narrow rating"
      onSubmit={action.submit(rate)}
    >
      <Scale name="outcome" question="How good is the outcome?" ends={['Useless', 'Just what I needed']} />
      <Scale name="collaboration" question="How was the collaboration?" ends={['Frustrating', 'Excellent']} />
      <Field label="Anything to add? (optional)">
        <textarea name="comment" rows={2} maxLength={2000} />
      </Field>
      <div class="controls">
        <button type="submit" class="primary" disabled={action.isBusy}>
          {action.isBusy ? 'Sending…' : 'Submit ratings'}
        </button>
      </div>
      <Outcome action={action} />
    </form>
  );
}

function BlindChoice({ connection: { client }, onDone }: Step): JSX.Element {
  const [pair, setPair] = useState<{ first: string; second: string }>();
  const action = useAction();
  const fetchPair = (): Promise<void> =>
    action.run(() =>
      client
        .comparison()
        .then(setPair)
        .then(() => ''),
    );
  const choice = (better: 'first' | 'second' | 'tie', text: string): JSX.Element => (
    <button
      type="button"
      disabled={action.isBusy}
      onClick={() =>
        action.run(() =>
          client
            .choose(better)
            .then(onDone)
            .then(() => ''),
        )
      }
    >
      {text}
    </button>
  );
  return (
    <section class="card panel">
      <h2>Which is better?</h2>
      <p class="about">
        If you like, compare your result with one that an agent makes alone from the same request. They are not
        labelled.
      </p>
      {pair && (
        <div class="pair">
          {[pair.first, pair.second].map((text, at) => (
            <div class="card panel">
              <h3>Result {'AB'[at]}</h3>
              <Markdown text={text || '*Nothing was delivered.*'} />
            </div>
          ))}
        </div>
      )}
      <div class="controls">
        {pair ? (
          [choice('first', 'A is better'), choice('second', 'B is better'), choice('tie', 'About the same')]
        ) : (
          <button type="button" disabled={action.isBusy} onClick={fetchPair}>
            {action.isBusy ? 'The agent is working…' : 'Compare'}
          </button>
        )}
      </div>
      <Outcome action={action} />
    </section>
  );
}
