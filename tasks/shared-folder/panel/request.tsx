import type { JSX } from 'preact';
import { Outcome } from '../../../leaderboard-ui/src/components/notices.tsx';
import type { Connection } from '../../../leaderboard-ui/src/pages/live/connection.ts';
import { Difference } from '../../../leaderboard-ui/src/pages/live/difference.tsx';
import type { Phrases } from '../../../leaderboard-ui/src/pages/live/panel.ts';
import { inWords } from '../../../leaderboard-ui/src/pages/live/words.ts';
import { useAction } from '../../../leaderboard-ui/src/use-action.ts';
import { useLoad } from '../../../leaderboard-ui/src/use-load.ts';
import { FOLDER_ACTIONS } from '../../../src/gym/folder/protocol.ts';
import type { EnvironmentAction } from '../../../src/gym/runtime/action.ts';
import { USE_TOOL } from '../../../src/gym/runtime/activity.ts';
import type { Confirmation } from '../../../src/gym/runtime/events.ts';
import { fileAt } from '../../../src/gym/runtime/files.ts';
import { folderOf } from './changes.ts';
import type { OpenTexts } from './open-texts.ts';
import { FileDiff } from './preview.tsx';

const DIFFS_SHOWN = 5;

interface Props {
  connection: Connection;
  texts: OpenTexts;
  phrases: Phrases;
  request: Confirmation;
}

/** The agent asks before it uses a tool of its own, or before one of the folder's actions. */
export function Request(props: Props): JSX.Element {
  const { connection, texts, phrases, request } = props;
  const { id, action: asked } = request;
  const action = useAction();
  const answer = (type: 'accept' | 'reject') => (): Promise<void> =>
    action.run(() => texts.save().then(() => connection.perform({ type, id })));
  return (
    <section class="decision request" aria-label="The agent's request">
      <p>
        <strong>The agent asks for permission:</strong>{' '}
        {asked.name === USE_TOOL.name ? asked.args.title : inWords(asked, 'underWay', phrases)}
      </p>
      <Details {...props} asked={asked} />
      <button type="button" class="primary" disabled={action.isBusy} onClick={answer('accept')}>
        Allow
      </button>
      <button type="button" disabled={action.isBusy} onClick={answer('reject')}>
        Refuse
      </button>
      <Outcome action={action} />
    </section>
  );
}

function Details({
  connection,
  texts,
  asked: { name, args },
}: Props & { asked: EnvironmentAction }): JSX.Element | null {
  const path = String(args.path);
  const opened = useLoad(async () => name === FOLDER_ACTIONS.write && texts.open(path), []);
  if (opened.data)
    return (
      <Difference
        label={`Proposed change to ${path}`}
        before={texts.draftOf(path)?.text ?? ''}
        after={String(args.text)}
      />
    );
  if (name === FOLDER_ACTIONS.save) {
    const [paths, hashes] = [args.paths, args.hashes] as string[][];
    return (
      <div>
        {paths.slice(0, DIFFS_SHOWN).map((changed, at) => (
          <>
            <span class="speaker">{changed}</span>
            <FileDiff
              connection={connection}
              path={changed}
              before={fileAt(folderOf(connection).files, changed)}
              after={hashes[at] ? { hash: hashes[at], size: 0 } : undefined}
            />
          </>
        ))}
        {paths.length > DIFFS_SHOWN && <small>And {paths.slice(DIFFS_SHOWN).join(', ')}.</small>}
      </div>
    );
  }
  const detail = args.detail ?? args.command;
  return detail ? (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be focusable
    <pre class="file-text" tabIndex={0}>
      {detail}
    </pre>
  ) : null;
}
