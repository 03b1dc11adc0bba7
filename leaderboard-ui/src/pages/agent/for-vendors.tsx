import type { JSX } from 'preact';
import type { AgentReport, Board } from '../../../../src/client/index.ts';
import { pathOf } from '../../../../src/client/transport.ts';
import { agentPath } from '../../../../src/http/pages.ts';
import { clientWith, feedPath, storedKey } from '../../api.ts';
import { useBranding } from '../../branding.ts';
import { Field } from '../../components/controls.tsx';
import { Section } from '../../components/figures.tsx';
import { Outcome } from '../../components/notices.tsx';
import { Snippet } from '../../components/snippet.tsx';
import { count, fixed } from '../../format.ts';
import { href } from '../../location.ts';
import { useAction } from '../../use-action.ts';

interface Props {
  board: Board;
  agent: AgentReport;
  release?: string;
}

export function ForVendors(props: Props): JSX.Element | null {
  const { visibility, suite } = props.board;
  // Vendors cannot post to a suite's board, and nothing can join a release.
  const hasPreview = !suite && !props.release;
  if (!hasPreview && visibility !== 'public') return null;
  return (
    <Section title="For its vendor">
      <div class="pair">
        {visibility === 'public' && <Badge {...props} />}
        {hasPreview && <Preview {...props} />}
      </div>
    </Section>
  );
}

function Badge({ board, agent, release }: Props): JSX.Element {
  // Brackets would end a Markdown link early.
  const urlOf = (path: string): string => location.origin + path.replaceAll('(', '%28').replaceAll(')', '%29');
  // A character reference is plain text in both Markdown and HTML.
  const name = useBranding().name.replace(/["&<>[\]\\`*_]/g, (character) => `&#${character.charCodeAt(0)};`);
  const params = { board: board.id, id: agent.id };
  const badge = urlOf(pathOf('GET /api/v1/boards/{board}/agents/{id}/badge.svg', { params, query: { release } }));
  const page = urlOf(href(agentPath(agent.id), { board: board.id, model: undefined }));
  return (
    <div class="card panel">
      <h3>Badge and feed</h3>
      <p>
        <img src={badge} alt={`Badge with the rank of ${agent.name}`} height="20" />
      </p>
      <Snippet label="Markdown" text={`[![${name} rank](${badge})](${page})`} />
      <Snippet
        label="HTML"
        text={`<a href="${page.replaceAll('&', '&amp;')}"><img src="${badge}" alt="${name} rank"></a>`}
      />
      <p>
        <a href={feedPath(board, agent.id)}>Atom feed of its rank changes</a>
      </p>
    </div>
  );
}

function Preview({ board, agent }: Props): JSX.Element {
  const action = useAction();
  const preview = async ({ key }: Record<string, string>): Promise<string> => {
    const { rating, ifAccepted } = await clientWith(key)
      .board(board.id)
      .agent(agent.id, { brief: true, include: ['pending'] });
    if (!ifAccepted) return 'This key has no pending episodes for this agent.';
    const added = count(ifAccepted.n - (rating?.n ?? 0), 'pending episode');
    const now = rating ? `it ranks ${rating.rank} with ${fixed(rating.conservative)}` : 'it is unranked';
    return `With ${added} of its own accepted, it would rank ${ifAccepted.rank} with ${fixed(ifAccepted.conservative)}, marked as self-reported. Now ${now}.`;
  };
  return (
    <form class="card panel" onSubmit={action.submit(preview)}>
      <h3>If pending episodes were accepted</h3>
      <p>A vendor’s episodes count once an operator accepts them. Your key shows where they would put this agent.</p>
      <div class="controls snippet">
        <Field label="Vendor key">
          <input name="key" type="password" autocomplete="off" required defaultValue={storedKey()} />
        </Field>
        <button type="submit" disabled={action.isBusy}>
          Preview
        </button>
      </div>
      <Outcome action={action} />
    </form>
  );
}
