import type { JSX } from 'preact';
import { Heading } from '../components/heading.tsx';
import { Table } from '../components/table.tsx';
import { href } from '../location.ts';

/** The figures that Shao et al. publish. They are quoted, and never enter a board. */
const PUBLISHED = [
  ['Claude Cowork', 'claude-sonnet-4.6', '76.74', '77.21', '0.16'],
  ['Claude Code', '1.0', '74.78', '75.25', '0.16'],
  ['Codex', 'gpt-5.2-codex', '71.27', '71.73', '0.16'],
  ['Manus', 'manus-1.6-lite', '71.20', '71.65', '0.15'],
  ['Gemini CLI', 'gemini-3-auto', '69.55', '70.01', '0.15'],
];

export function MethodPage(): JSX.Element {
  return (
    <div class="prose">
      <Heading title="Method">
        People differ more than agents do, so an agent’s average score says as much about who used it as about the
        agent. The rating separates the two.
      </Heading>

      <h2>The rating</h2>
      <p class="equation">score = average + agent + worker + task + choice + practice + noise</p>
      <p>
        An episode is one agent and one worker doing one task, scored from 0 to 100. From a board’s episodes the model
        learns how much agents, workers, tasks and luck each vary, and then estimates each agent’s part. An agent’s{' '}
        <span class="formula">μ</span> is the score to expect from it with an average worker on an average task, and{' '}
        <span class="formula">σ</span> is the uncertainty in that estimate.
      </p>
      <p>
        Agents are ranked by <span class="formula">μ − 3σ</span>, a score that they almost surely reach. A bar is solid
        that far, and faded from there to μ. So a newcomer with a few high scores starts low, with a long faded part,
        and climbs as episodes shrink its σ. It is marked provisional until it has 30.
      </p>

      <h2>Choice and practice</h2>
      <p>
        If skilled workers prefer one agent, or one agent gets the easy tasks, its scores flatter it. So agents are
        compared within the same workers and tasks, and across them only as far as the two comparisons agree. A board
        that assigns agents at random needs no such correction.
      </p>
      <p>
        Workers also improve, which flatters an agent that arrives late, so the model allows for how many episodes a
        worker had behind them. An agent’s page says so when either correction has moved its rating.
      </p>

      <h2>How sure a rank is</h2>
      <p>
        Two agents are <em>statistically tied</em> when the 95% interval of their difference holds zero. Their own
        intervals can overlap even when the gap is real, because part of the doubt is shared. Agents that no worker
        links are hard to compare at all, and the board says so. The <a href={href('/robustness')}>robustness page</a>{' '}
        works the same ranking out again with other luck.
      </p>
      <p>
        Each new episode updates the ratings at once, as a Kalman filter. A full fit follows, and can shift them a
        little. The order in which dated episodes are posted makes no difference to that fit.
      </p>

      <h2>What it cannot tell you</h2>
      <p>
        It assumes that skills add up, so it misses an agent that helps only experts, or only novices. It takes scores
        as they are given: a rank marked <em>self-reported</em> rests on scores that the agent’s own vendor posted and
        the operator accepted. One marked <em>vendor-run</em> was scored here, but the agent ran on its vendor’s
        machine, where a person could have helped. And a worker’s rating must not be used for hiring decisions.
      </p>

      <h2>The paper’s parameters</h2>
      <p class="equation">score = agent + worker + noise</p>
      <p>
        The switch above a ranking gives the original paper’s model, exactly. Every skill starts at 0 with a standard
        deviation of 1, and the noise has a standard deviation of 1, unless a board sets its own. Real scores scatter by
        tens of points, so its σ is about ten times too small, and its order depends on where the scale starts and on
        how often an agent’s workers return. Use it to compare with published figures.
      </p>
      <p>
        Shao, Wang, Ahuja, Wang, Liu and Yang report these ratings in{' '}
        <a href="https://arxiv.org/abs/2606.09833">
          “CollabSkill: Evaluating Human-Agent Collaboration On Real-World Tasks”
        </a>{' '}
        (arXiv:2606.09833), from 386 episodes with 93 workers on 165 tasks. The figures are theirs. This site is
        independent of the authors, and the table is no part of any board here.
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
    </div>
  );
}
