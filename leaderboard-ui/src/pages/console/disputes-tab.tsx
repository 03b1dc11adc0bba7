import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Dispute, DisputeDecision, RecordedEpisode } from '../../../../src/client/index.ts';
import { client, type PageProps } from '../../api.ts';
import { Field } from '../../components/controls.tsx';
import { DisputeTable, outcomeOf } from '../../components/disputes.tsx';
import { EpisodeLink } from '../../components/episode-link.tsx';
import { Section } from '../../components/figures.tsx';
import { Entry } from '../../components/form.tsx';
import { Empty, Loaded } from '../../components/loaded.tsx';
import { Outcome } from '../../components/notices.tsx';
import { offsetIn, Pager } from '../../components/pager.tsx';
import { count, day, fixed } from '../../format.ts';
import { href } from '../../location.ts';
import { useAction } from '../../use-action.ts';
import { forgetKept, useKept, useKeptForm } from '../../use-kept.ts';
import { useLoad } from '../../use-load.ts';

const AT_A_TIME = 10;

export function DisputesTab({ board, api, query }: PageProps): JSX.Element {
  const [settled, setSettled] = useState(0);
  const open = useLoad(async () => {
    const { disputes, counts } = await api.disputes({
      status: 'open',
      offset: offsetIn(query, AT_A_TIME),
      limit: AT_A_TIME,
    });
    const episodes = await Promise.all(disputes.map(({ episode }) => api.episode(episode)));
    return { disputes, episodes, total: counts.open };
  }, [query.page, settled]);
  // A card leaves the list once it is settled, so the message about that is shown here.
  const action = useAction(() => setSettled((last) => last + 1));

  return (
    <>
      <Outcome action={action} />
      <OnOtherBoards shown={board.id} />
      <Loaded load={open}>
        {({ disputes, episodes, total }) => (
          <>
            {total === 0 && <Empty>No dispute awaits you on this board.</Empty>}
            {disputes.map((dispute, at) => (
              <OpenDispute
                key={dispute.id}
                api={api}
                dispute={dispute}
                episode={episodes[at]}
                onSettled={(text) => action.run(async () => text)}
              />
            ))}
            <Pager query={query} total={total} size={AT_A_TIME} />
          </>
        )}
      </Loaded>
      <Section title="All disputes">
        <DisputeTable api={api} filter={{}} version={settled} />
      </Section>
    </>
  );
}

/** No mail tells of a dispute, so one on a board that the operator seldom opens would wait unseen. */
function OnOtherBoards({ shown }: { shown: string }): JSX.Element {
  const load = useLoad(async () => {
    const others = (await client.boards()).filter(({ id }) => id !== shown);
    const answers = await Promise.all(others.map(({ id }) => client.board(id).disputes({ status: 'open', limit: 1 })));
    return others.map(({ id }, at) => ({ id, open: answers[at].counts.open })).filter(({ open }) => open > 0);
  }, [shown]);
  return (
    <>
      {load.data?.map(({ id, open }) => (
        <p key={id} class="notice">
          The board {id} has{' '}
          <a href={href('/console', { board: id, tab: 'disputes' })}>{count(open, 'open dispute')}</a>.
        </p>
      ))}
    </>
  );
}

interface OpenDisputeProps extends Pick<PageProps, 'api'> {
  dispute: Dispute;
  episode: RecordedEpisode;
  onSettled(text: string): void;
}

function OpenDispute({ api, dispute, episode, onSettled }: OpenDisputeProps): JSX.Element {
  const keptAs = `console dispute ${dispute.id}`;
  const kept = useKeptForm(`${keptAs} form`);
  // It starts empty, since a decision is final and Enter in a field would otherwise make one.
  const [chosen, choose] = useKept(`${keptAs} action`, '');
  const action = useAction();
  const settle = async ({ score, reason }: Record<string, string>): Promise<string> => {
    const decision = { action: chosen, reason, ...(chosen === 'regrade' && { score: Number(score) }) };
    const outcome = outcomeOf(await api.settleDispute(dispute.id, decision as DisputeDecision));
    await forgetKept(keptAs);
    onSettled(`Episode ${episode.number}: ${outcome.toLowerCase()}.`);
    return '';
  };

  return (
    <form class="card panel" {...kept} onSubmit={action.submit(settle)}>
      <h2 class="typed">
        <EpisodeLink number={episode.number}>Episode {episode.number}</EpisodeLink> of {episode.agent}
      </h2>
      <p class="about typed">
        It is {episode.status}, with a score of {fixed(episode.score, 1)}
        {episode.task && ` on ${episode.task}`}. {dispute.vendor} disputed it on {day(dispute.openedAt)}:
      </p>
      <p class="typed">{dispute.reason ?? 'The reason was erased with the episode’s worker.'}</p>
      <div class="controls">
        <Field label="Decision">
          <select required value={chosen} onChange={({ currentTarget }) => choose(currentTarget.value)}>
            <option value="">Choose one</option>
            <option value="uphold">Uphold the score</option>
            <option value="regrade">Regrade</option>
            <option value="void">Void the episode</option>
          </select>
        </Field>
        {chosen === 'regrade' && (
          <Field label="New score">
            <input name="score" type="number" min={0} max={100} step="any" required />
          </Field>
        )}
      </div>
      <Entry label="Public reason" hint="It is permanent, so name nobody.">
        <textarea name="reason" rows={2} required />
      </Entry>
      <p>
        <button type="submit" class="primary" disabled={action.isBusy}>
          Settle
        </button>
      </p>
      <Outcome action={action} />
    </form>
  );
}
