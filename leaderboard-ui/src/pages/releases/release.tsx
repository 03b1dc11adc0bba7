import type { JSX } from 'preact';
import type { Board, Release } from '../../../../src/client/index.ts';
import { releasePath } from '../../../../src/http/pages.ts';
import type { PageProps } from '../../api.ts';
import { Download } from '../../components/download.tsx';
import { Section } from '../../components/figures.tsx';
import { Heading } from '../../components/heading.tsx';
import { Loaded } from '../../components/loaded.tsx';
import { Snippet } from '../../components/snippet.tsx';
import { count, day } from '../../format.ts';
import { href } from '../../location.ts';
import { useLoad } from '../../use-load.ts';
import { useRanking } from '../../use-ranking.ts';
import { questionIn } from '../leaderboard/layout.tsx';
import { RankedAgents } from '../leaderboard/leaderboard.tsx';
import { Changes, Notes } from './contents.tsx';
import { ShareRelease } from './share.tsx';

export function ReleasePage(props: PageProps): JSX.Element {
  const { board, api, query } = props;
  const name = query.release as string;
  const release = useLoad(() => api.release(name), []);
  const ranks = useRanking(props, questionIn({ release: name }, 'agents'));
  const { data } = release;

  return (
    <>
      <Heading title={`Release ${data?.name ?? name}`} board={board}>
        {data &&
          `Published by ${new Intl.ListFormat('en-GB').format(data.authors)} on ${day(data.recordedAt)}. Its ranks and names never change.`}
      </Heading>
      <Loaded load={release} waiting="Rating the episodes…">
        {(shown) => (
          <>
            <OtherViews board={board} release={shown} />
            <Loaded load={ranks} waiting="Rating the episodes…">
              {(leaderboard) => <RankedAgents leaderboard={leaderboard} query={{}} />}
            </Loaded>
            {shown.notes && (
              <Section title="Notes">
                <Notes text={shown.notes} />
              </Section>
            )}
            {shown.changes && (
              <Section title={`Changes since ${shown.changes.since}`}>
                <Changes changes={shown.changes} kind={board.kind} />
              </Section>
            )}
            <Section title="Cite this release">
              <div id="cite" class="card panel">
                <Snippet label="Permanent address" text={shown.url} />
                <Snippet label="Citation" text={shown.citation.text} />
                <Snippet label="BibTeX" text={shown.citation.bibtex} />
              </div>
            </Section>
            <Section title="Share this release">
              <div class="card panel">
                <ShareRelease board={board} name={shown.name} />
              </div>
            </Section>
            <Verification board={board} release={shown} />
          </>
        )}
      </Loaded>
    </>
  );
}

function OtherViews({ board, release }: { board: Board; release: Release }): JSX.Element {
  const latest = board.releases?.[0];
  return (
    <p class="about links">
      <a href="#cite">Cite</a>
      <a href={href('/')}>Filter this release</a>
      {latest && latest.name !== release.name && (
        <a href={releasePath(board.id, latest.name)}>The latest release is {latest.name}</a>
      )}
      <a href={href('/', { release: undefined })}>Today’s board</a>
    </p>
  );
}

/** The downloads, and how to check them. */
function Verification({ board, release }: { board: Board; release: Release }): JSX.Element {
  const { name, sequence, hash, entry } = release;
  return (
    <Section
      title="Check it yourself"
      about="The ledger holds every score behind this release, and the release’s own name and notes. Anyone can recompute the ranks from it."
    >
      <div class="card panel">
        <p>
          The release covers the ledger up to entry {count(sequence)}, whose hash is <code class="hash">{hash}</code>.
          Entry {count(entry.sequence)} records it.
        </p>
        <div class="controls">
          <Download board={board} file="ledger.jsonl" query={{ asOf: entry.sequence }}>
            Download the ledger
          </Download>
          <Download board={board} file="episodes.csv" query={{ release: name }}>
            Download the episodes
          </Download>
        </div>
        <Snippet
          label="Then recompute the release offline"
          text={`collabskill verify ${board.id}-ledger.jsonl --release ${name} --hash ${entry.hash}`}
        />
      </div>
    </Section>
  );
}
