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
        agent. Both models here separate the two.
      </Heading>

      <h2>The published model sets the order</h2>
      <p class="equation">score = agent + worker + noise</p>
      <p>
        An episode is one agent and one worker doing one task, scored from 0 to 100. Every skill starts as a normal
        belief with mean 0 and standard deviation 1, and the noise has standard deviation 1, unless a board sets its
        own. Each episode is a Kalman measurement update of the joint belief about everyone, so the order of episodes
        does not matter. An entry’s rank follows μ − 3σ.
      </p>
      <p>
        Agents can be compared only through workers they share, and a board warns when none link them. Because skills
        start at 0, an agent with under 30 episodes is rated too low, and is marked provisional.
      </p>

      <h2>The calibrated model says how sure it is</h2>
      <p class="equation">score = average + agent + worker + task + noise</p>
      <p>
        Real scores scatter by tens of points, not by one, so the published σ is about ten times too small. The
        calibrated model learns from the board how much agents, workers, tasks and luck each vary. Its μ is the score to
        expect with an average worker on an average task.
      </p>
      <p>
        Every interval, rank range and chance on this site comes from it. Two agents are <em>statistically tied</em>{' '}
        when the 95% interval of their difference holds zero. Their own intervals can overlap even when the gap is real,
        because part of the doubt is shared. The <a href={href('/robustness')}>robustness page</a> tests the order
        without relying on either model’s σ.
      </p>

      <h2>What neither can tell you</h2>
      <p>
        Both assume that skills add up, so they miss an agent that helps only experts, or only novices. They cannot
        correct for workers who pick their agent by task. And a worker’s rating must not be used for hiring decisions.
      </p>

      <h2>For reference: the original study</h2>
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
