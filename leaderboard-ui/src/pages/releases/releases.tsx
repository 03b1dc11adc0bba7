import type { JSX } from 'preact';
import type { ReleaseSummary } from '../../../../src/board/leaderboard/answers/releases.ts';
import { releasePath } from '../../../../src/http/pages.ts';
import type { PageProps } from '../../api.ts';
import { Heading } from '../../components/heading.tsx';
import { Empty } from '../../components/loaded.tsx';
import { Table } from '../../components/table.tsx';
import { count, day } from '../../format.ts';
import { href } from '../../location.ts';

export function ReleasesPage({ board }: PageProps): JSX.Element {
  return (
    <>
      <Heading title="Releases" board={board}>
        A release is the board as it stood at one moment, under a permanent name. Its ranks and names never change, so
        cite a release when you quote a result.
      </Heading>
      <ReleaseTable board={board.id} releases={board.releases ?? []} />
    </>
  );
}

export function ReleaseTable({ board, releases }: { board: string; releases: ReleaseSummary[] }): JSX.Element {
  if (releases.length === 0)
    return (
      <Empty>
        This board has no releases yet. An operator can{' '}
        <a href={href('/console', { tab: 'releases' })}>make one in the console</a>.
      </Empty>
    );
  return (
    <Table
      label="Releases, newest first"
      rows={releases}
      columns={[
        [
          'Release',
          (release) => (
            <>
              <a class="name" href={releasePath(board, release.name)}>
                {release.name}
              </a>{' '}
              {release === releases[0] && <span class="tag tie">Latest</span>}
              <small>{release.title}</small>
            </>
          ),
        ],
        ['Published', ({ recordedAt }) => day(recordedAt), 'number'],
        ['Up to entry', ({ sequence }) => count(sequence), 'number'],
      ]}
    />
  );
}
