import type { JSX } from 'preact';
import type { Board } from '../../../../src/client/index.ts';
import { pathOf } from '../../../../src/client/transport.ts';
import { DownloadLink } from '../../components/download.tsx';
import { Embed } from '../../components/embed.tsx';

/** The two ways to show a release elsewhere. */
export function ShareRelease({ board, name }: { board: Board; name: string }): JSX.Element {
  const endpoint = 'GET /api/v1/boards/{board}/releases/{name}/site.zip';
  const input = { params: { board: board.id, name } };
  return (
    <>
      <p>The static site has this release’s ranks, data and ledger. It works from any file host, or from your disk.</p>
      <div class="controls">
        <DownloadLink
          board={board}
          path={pathOf(endpoint, input)}
          name={`${board.id}-${name}.zip`}
          send={(client) => client.send(endpoint, input)}
        >
          Download the static site
        </DownloadLink>
      </div>
      <Embed board={board} slice={{ release: name }} />
    </>
  );
}
