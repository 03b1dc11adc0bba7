import type { JSX } from 'preact';
import type { Board, Query } from '../../../src/client/index.ts';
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
  const name = `${board.id}-${file}`;
  // A link cannot carry the key that a private board needs.
  const fetchWithKey = async (event: Event): Promise<void> => {
    event.preventDefault();
    try {
      saveFile(name, await (await clientWith(storedKey()).send(endpoint, input)).blob());
    } catch (error) {
      alert(`The download failed. ${explain(error)}`);
    }
  };
  return (
    <a
      class="button"
      href={pathOf(endpoint, input)}
      download={name}
      onClick={board.visibility === 'private' ? fetchWithKey : undefined}
    >
      {children}
    </a>
  );
}
