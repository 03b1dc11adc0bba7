import type { JSX } from 'preact';
import type { LiveSession } from '../../../../../src/client/index.ts';
import { client } from '../../../api.ts';
import { EpisodeLink } from '../../../components/episode-link.tsx';
import { Section } from '../../../components/figures.tsx';
import { Empty, Loaded } from '../../../components/loaded.tsx';
import { Outcome } from '../../../components/notices.tsx';
import { Table } from '../../../components/table.tsx';
import { day, fixed } from '../../../format.ts';
import { hrefWith } from '../../../location.ts';
import { saveFile } from '../../../save-file.ts';
import { useAction } from '../../../use-action.ts';
import { useLoad } from '../../../use-load.ts';

const PAGE = 25;

const STATES = { playing: 'Not finished', unrated: 'Awaits its rating', unscored: 'Unscored' };

export type TaskTitle = (task: string) => string;

export const workOf = (session: LiveSession, titleOf: TaskTitle): string =>
  session.bankTask ?? `${titleOf(session.task)}, ${session.case === null ? 'own request' : `case ${session.case}`}`;

export const resultOf = ({ state, score }: LiveSession): string =>
  state === 'scored' ? fixed(Number(score), 1) : STATES[state];

export async function downloadSessions(id?: string): Promise<string> {
  saveFile(`live-${id ?? 'sessions'}.zip`, await client.live.export(id));
  return 'Unzip it, and give its folders to collabskill evaluate.';
}

export function Sessions({
  after,
  latest,
  titleOf,
}: {
  after?: string;
  latest?: string;
  titleOf: TaskTitle;
}): JSX.Element {
  const sessions = useLoad(() => client.live.sessions({ limit: PAGE, after }), [after, latest]);
  const shown = sessions.data ?? [];
  const action = useAction();
  return (
    <Section title="Sessions">
      <Loaded load={sessions}>
        {(rows) =>
          rows.length === 0 ? (
            <Empty>No sessions yet.</Empty>
          ) : (
            <Table
              label="Live sessions"
              rows={rows}
              columns={[
                ['Session', (session) => <a href={hrefWith({ session: session.id })}>{workOf(session, titleOf)}</a>],
                ['Started', ({ createdAt }) => day(createdAt)],
                ['Agent', ({ agent }) => agent],
                ['Person', ({ worker }) => worker ?? 'In a study'],
                ['Outcome, collaboration', ({ ratings }) => ratings && `${ratings.outcome}, ${ratings.collaboration}`],
                ['Preferred', ({ preferred }) => preferred],
                [
                  'Episode',
                  ({ episode }) => episode?.number && <EpisodeLink number={episode.number} board={episode.board} />,
                  'number',
                ],
                ['Score', resultOf, 'number'],
              ]}
            />
          )
        }
      </Loaded>
      <div class="controls">
        <button type="button" onClick={sessions.reload}>
          Refresh
        </button>
        <button
          type="button"
          disabled={action.isBusy || shown.length === 0}
          onClick={() => action.run(() => downloadSessions())}
        >
          Download all that have ended
        </button>
        {shown.length === PAGE && (
          <a class="button" href={hrefWith({ after: shown[PAGE - 1].id })}>
            Older
          </a>
        )}
      </div>
      <Outcome action={action} />
    </Section>
  );
}
