import type { JSX } from 'preact';
import type { Board, CollabSkillClient, Query } from '../../../src/client/index.ts';
import { pathOf } from '../../../src/client/transport.ts';
import { clientWith, storedKey } from '../api.ts';
import { explain } from '../errors.ts';
import { saveFile } from '../save-file.ts';

type Props = { board: Board; children: string } & (
  | { file: 'episodes.csv'; query?: Query<'exportEpisodes'> }
  | { file: 'ledger.jsonl'; query?: Query<'exportLedger'> }
);

export function Download({ board, file, query, children }: Props): JSX.Element {
  const endpoint = `GET /api/v1/boards/{board}/${file}` as const;
  const input = { params: { board: board.id }, query };
  return (
    <DownloadLink
      board={board}
      path={pathOf(endpoint, input)}
      name={`${board.id}-${file}`}
      send={(client) => client.send(endpoint, input)}
    >
      {children}
    </DownloadLink>
  );
}

interface LinkProps {
  board: Board;
  path: string;
  name: string;
  /** Asks for `path`. */
  send(client: CollabSkillClient): Promise<Response>;
  children: string;
}

export function DownloadLink({ board, path, name, send, children }: LinkProps): JSX.Element {
  // A link cannot carry the key that a private board needs.
  const fetchWithKey = async (event: Event): Promise<void> => {
    event.preventDefault();
    try {
      saveFile(name, await (await send(clientWith(storedKey()))).blob());
    } catch (error) {
      alert(`The download failed. ${explain(error)}`);
    }
  };
  return (
    <a class="button" href={path} download={name} onClick={board.visibility === 'private' ? fetchWithKey : undefined}>
      {children}
    </a>
  );
}
