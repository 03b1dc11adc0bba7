import type { JSX } from 'preact';
import type { Board } from '../../../src/client/index.ts';
import { client, type PageProps } from '../api.ts';
import { Heading } from '../components/heading.tsx';
import { Loaded } from '../components/loaded.tsx';
import { SiteText } from '../components/site-text.tsx';
import { Table } from '../components/table.tsx';
import { href } from '../location.ts';
import { isPaper } from '../models.ts';
import { useLoad } from '../use-load.ts';

/** The figures that Shao et al. publish. They are quoted, and never enter a board. */
const PUBLISHED = [
  ['Claude Cowork', 'claude-sonnet-4.6', '76.74', '77.21', '0.16'],
  ['Claude Code', '1.0', '74.78', '75.25', '0.16'],
  ['Codex', 'gpt-5.2-codex', '71.27', '71.73', '0.16'],
  ['Manus', 'manus-1.6-lite', '71.20', '71.65', '0.15'],
  ['Gemini CLI', 'gemini-3-auto', '69.55', '70.01', '0.15'],
];

export function MethodPage({ board }: PageProps): JSX.Element {
  const site = useLoad(() => client.site(), []);
  return (
    <div class="prose">
      <Heading title="Method" />
      <Loaded load={site}>
        {({ html, showPaperResults }) => (
          <>
            <SiteText html={html.method} />
            <Rating board={board} />
            <PaperModel />
            {showPaperResults && <PaperResults />}
          </>
        )}
      </Loaded>
    </div>
  );
}

function Rating({ board }: { board?: Board }): JSX.Element {
  const k = board?.parameters.k ?? 3;
  return (
    <>
      <h2>How agents are rated</h2>
      <p>
        In each <em>episode</em>, one person, called the <em>worker</em>, does one task with one agent, and the result
        is scored from 0 to 100. People differ more than agents do, so an agent’s average score says as much about who
        used it as about the agent. The rating separates the two. It treats each score as a sum:
      </p>
      <p class="equation">score = average + agent + worker + task + choice + practice + noise</p>
      <p>
        From a board’s episodes, the model learns how much each part varies, and then estimates each agent’s part. An
        agent’s <span class="formula">μ</span> is the score to expect from it with an average worker on an average task,
        and <span class="formula">σ</span> is the uncertainty in that estimate.
      </p>
      <p>
        Agents are ranked by <span class="formula">μ − {k}σ</span>, a cautious estimate of that score. An agent’s bar is
        solid that far, and faded from there to μ. A new agent with a few high scores therefore starts low, and climbs
        as more episodes make its rating surer. It is marked <em>provisional</em> until it has 30 episodes.
      </p>
      {board && isPaper(board.model) && (
        <p class="notice">
          “{board.title}” is ranked by the original model, which is described at the end of this page.
        </p>
      )}

      <h3>Choice and practice</h3>
      <p>
        An agent looks better than it is if skilled workers prefer it, or if it gets the easy tasks. The model corrects
        for this by comparing agents that were used by the same workers and on the same tasks. It uses other comparisons
        only as far as they agree with those. A board that assigns agents at random needs no such correction.
      </p>
      <p>
        Workers also improve with practice, which favours an agent that arrives late. The model allows for the number of
        episodes that each worker had already done. An agent’s page says when either correction has moved its rating.
      </p>

      <h3>How sure a rank is</h3>
      <p>
        Two agents are <em>statistically tied</em> when the 95% interval of the difference between them includes zero.
        Their own intervals can overlap even when the difference is real, because they share part of their uncertainty.
        Agents with no worker in common are hard to compare, and the board warns of that. The{' '}
        <a href={href('/robustness')}>robustness page</a> shows how far the ranking changes when the episodes are
        resampled, or when some workers or tasks are left out.
      </p>
      <p>
        Each new episode updates the ratings at once. The model is then fitted again to all episodes, which can shift
        them a little. The order in which dated episodes were added makes no difference to that fit.
      </p>

      <h3>What the rating cannot tell you</h3>
      <ul>
        <li>It assumes that skills add up, so it cannot show that an agent helps only experts, or only beginners.</li>
        <li>
          It takes scores as they are given. A rank marked <em>self-reported</em> rests on scores that the agent’s own
          vendor sent and this site accepted.
        </li>
        <li>
          A rank marked <em>vendor-run</em> was scored here, but the agent ran on its vendor’s machine, where a person
          could have helped it.
        </li>
        <li>A worker’s rating must not be used for hiring decisions.</li>
      </ul>
    </>
  );
}

function PaperModel(): JSX.Element {
  return (
    <>
      <h2>The original model</h2>
      <p>
        The rating builds on a simpler model, from the paper{' '}
        <a href="https://arxiv.org/abs/2606.09833">
          “CollabSkill: Evaluating Human-Agent Collaboration On Real-World Tasks”
        </a>{' '}
        by Shao, Wang, Ahuja, Wang, Liu and Yang (arXiv:2606.09833).
      </p>
      <p class="equation">score = agent + worker + noise</p>
      <p>
        Choose “Paper’s parameters” above a ranking to rate the same episodes with that model, for comparison with
        published figures. Unless a board sets other values, every skill starts at 0 with a standard deviation of 1, and
        the noise has a standard deviation of 1. Real scores scatter by tens of points, so that model’s σ is about ten
        times too small. Its order also depends on where the scale starts, and on how often an agent’s workers return.
      </p>
    </>
  );
}

function PaperResults(): JSX.Element {
  return (
    <>
      <h3>The paper’s results</h3>
      <p>
        The authors report these ratings, from 386 episodes with 93 workers on 165 tasks. The figures are theirs, and
        are no part of any board here.
      </p>
      <Table
        label="Ratings published by Shao et al."
        rows={PUBLISHED}
        columns={[
          ['Agent', ([name, model]) => [name, <small key="model">{model}</small>]],
          ['μ − 3σ', (row) => row[2], 'number'],
          ['μ', (row) => row[3], 'number'],
          ['σ', (row) => row[4], 'number'],
        ]}
      />
    </>
  );
}
