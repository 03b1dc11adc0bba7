import type { JSX } from 'preact';
import { client } from '../../../api.ts';
import { Section } from '../../../components/figures.tsx';
import { Empty, Loaded } from '../../../components/loaded.tsx';
import { Outcome } from '../../../components/notices.tsx';
import { hrefWith, setQuery } from '../../../location.ts';
import { useAction } from '../../../use-action.ts';
import { useLoad } from '../../../use-load.ts';
import { SessionViewer } from '../../../viewer/session-viewer.tsx';
import { downloadSessions, resultOf, type TaskTitle, workOf } from './sessions.tsx';

export function SessionLogView({ id, titleOf }: { id: string; titleOf: TaskTitle }): JSX.Element {
  const load = useLoad(() => client.live.session(id), [id]);
  const action = useAction(load.reload);
  const button = (text: string, work: () => Promise<string>): JSX.Element => (
    <button type="button" disabled={action.isBusy} onClick={() => action.run(work)}>
      {text}
    </button>
  );
  async function erase(): Promise<string> {
    if (!confirm('Erase this session with its log and files? Its episode stays. This cannot be undone.')) return '';
    await client.live.erase(id);
    setQuery({ session: undefined });
    return '';
  }

  return (
    <Loaded load={load}>
      {(session) => (
        <Section
          title={workOf(session, titleOf)}
          about={`Agent: ${session.agent}. Result: ${resultOf(session)}. ${session.problem ?? ''}`}
        >
          {session.ratings?.comment && <p class="notice">The person wrote: {session.ratings.comment}</p>}
          <div class="controls">
            <a class="button" href={hrefWith({ session: undefined })}>
              All sessions
            </a>
            {session.state === 'playing'
              ? button('Refresh', async () => '')
              : button('Download', () => downloadSessions(id))}
            {(session.state === 'unscored' || session.problem) &&
              button('Score again', () => client.live.score(id).then(resultOf))}
            {button('Erase', erase)}
          </div>
          <Outcome action={action} />
          {session.events.length > 0 ? (
            <SessionViewer key={id} events={session.events} utility={session.utility} />
          ) : (
            <Empty>Nobody has taken a seat yet.</Empty>
          )}
        </Section>
      )}
    </Loaded>
  );
}
