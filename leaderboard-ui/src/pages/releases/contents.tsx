import type { JSX } from 'preact';
import type { Board, Release } from '../../../../src/client/index.ts';
import { renderMarkdown } from '../../../../src/site/markdown.ts';
import { Figure, Figures } from '../../components/figures.tsx';
import { ModelSetting } from '../../components/model-setting.tsx';
import { Table } from '../../components/table.tsx';
import { count, fixed, signed } from '../../format.ts';
import '../../components/markdown.css';

/* What a release's page and the console's preview of one share. */

type ReleaseChanges = NonNullable<Release['changes']>;
type AgentChange = ReleaseChanges['agents'][number];

export function Notes({ text }: { text: string }): JSX.Element {
  const html = renderMarkdown(text, { topHeading: 3 });
  return <div class="card panel markdown" dangerouslySetInnerHTML={{ __html: html }} />;
}

export function Changes({ changes, kind }: { changes: ReleaseChanges; kind: Board['kind'] }): JSX.Element {
  const { since, agents, episodes, rating } = changes;
  return (
    <>
      <Figures>
        <Figure label="Episodes added" value={count(episodes.added)} />
        <Figure label="Voided" value={count(episodes.voided)} />
        <Figure label="Regraded" value={count(episodes.regraded)} />
        <Figure label="New agents" value={count(agents.filter(({ from }) => !from).length)} />
      </Figures>
      {rating && (
        <>
          <p class="notice caution">
            The model or its parameters changed, so the two releases’ scores are not directly comparable.
          </p>
          <Table
            label="The rating, before and after"
            rows={[rating.from, rating.to]}
            columns={[
              ['Release', (setting) => (setting === rating.from ? since : 'This one')],
              ['Model', (setting) => <ModelSetting kind={kind} {...setting} {...setting.parameters} />],
              ['Ranked by', ({ parameters }) => <span class="formula">μ − {parameters.k}σ</span>],
            ]}
          />
        </>
      )}
      <Table
        label={`Agents, against release ${since}`}
        rows={agents}
        columns={[
          ['Rank', ({ to }) => to?.rank ?? '–', 'number'],
          ['Agent', (agent) => <ChangedAgent {...agent} />],
          ['Move', (agent) => <Move {...agent} />],
          [
            'Score',
            ({ from, to }) => (
              <>
                {to && fixed(to.conservative)}
                {from && (
                  <small>{to ? signed(to.conservative - from.conservative) : `was ${fixed(from.conservative)}`}</small>
                )}
              </>
            ),
            'number',
          ],
        ]}
      />
    </>
  );
}

function ChangedAgent({ name, formerName, status }: AgentChange): JSX.Element {
  return (
    <>
      <strong>{name}</strong> {status && <span class="tag">{status === 'retired' ? 'Retired' : 'Reinstated'}</span>}
      {formerName && <small>Formerly {formerName}</small>}
    </>
  );
}

function Move({ from, to }: AgentChange): JSX.Element {
  if (!from) return <span class="tag tie">New</span>;
  if (!to) return <span class="tag caution">No longer ranked</span>;
  if (to.rank === from.rank) return <span class="tag">Same</span>;
  return to.rank < from.rank ? (
    <span class="tag good">Up from {from.rank}</span>
  ) : (
    <span class="tag caution">Down from {from.rank}</span>
  );
}
