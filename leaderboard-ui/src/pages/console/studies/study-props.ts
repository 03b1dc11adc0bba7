import type { StudyClient } from '../../../../../src/client/studies-client.ts';
import type { StudyView } from '../../../../../src/study/studies/studies.ts';
import { href, type Query } from '../../../location.ts';

export interface StudyProps {
  study: StudyView;
  api: StudyClient;
  query: Query;
  reload(): void;
}

/** Also selects the study's board, which has the same id, for the rest of the site. */
export const studyHref = (id: string, more: Query = {}): string =>
  href('/console', { board: id, tab: 'studies', study: id, ...more });

export const agentName = ({ definition }: StudyView, id: string): string =>
  definition.agents.find((agent) => agent.id === id)?.name ?? id;
