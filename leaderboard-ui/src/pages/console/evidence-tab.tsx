import type { JSX } from 'preact';
import type { EvidenceAnswer } from '../../../../src/evidence/visibility.ts';
import type { PageProps } from '../../api.ts';
import { AgentLink } from '../../components/agent-name.tsx';
import { EpisodeLink } from '../../components/episode-link.tsx';
import { Section } from '../../components/figures.tsx';
import { Empty, Loaded } from '../../components/loaded.tsx';
import { OlderPages } from '../../components/pager.tsx';
import { Table } from '../../components/table.tsx';
import { count } from '../../format.ts';
import { useAgents } from '../../use-agents.ts';
import { useLoad } from '../../use-load.ts';
import { AUDIENCE_NAMES, audienceNow, CONSENT_NOTES } from '../episode/evidence-words.ts';

function audienceOf({ files, consent }: EvidenceAnswer): string {
  const shownTo = (['public', 'vendor'] as const).find((audience) => files.some((file) => file.shownTo === audience));
  return AUDIENCE_NAMES[audienceNow(shownTo ?? 'operator', consent)];
}

export function EvidenceTab({ board, api, query: { after } }: PageProps): JSX.Element {
  const page = useLoad(() => api.listEvidence({ after: Number(after) || undefined }), [after]);
  const agents = useAgents(api);
  return (
    <Section title="Evidence" about="Open an episode to read its files, and to release, publish or hide them.">
      <Loaded load={page}>
        {({ episodes, next }) => (
          <>
            {episodes.length === 0 ? (
              <Empty>No episode of this board has files.</Empty>
            ) : (
              <Table
                label="Episodes with files, newest first"
                rows={episodes}
                columns={[
                  ['Episode', ({ episode }) => <EpisodeLink number={episode} board={board.id} />, 'number'],
                  ['Agent', ({ agent }) => <AgentLink agent={agents.byId(agent)} />],
                  ['Consent', ({ consent = 'unknown' }) => CONSENT_NOTES[consent].label],
                  ['Shown to', audienceOf],
                  ['Files', ({ files }) => count(files.length), 'number'],
                ]}
              />
            )}
            <OlderPages after={after} next={next} />
          </>
        )}
      </Loaded>
    </Section>
  );
}
