import type { JSX } from 'preact';
import type { Board } from '../../../src/client/index.ts';
import { href } from '../location.ts';
import { Section } from './figures.tsx';
import { SiteText } from './site-text.tsx';

/** The site's rules, which hold on every board, and then what holds on this one. */
export function Rules({ siteRules, board }: { siteRules: string; board?: Board }): JSX.Element | null {
  if (!siteRules && !board) return null;
  return (
    <Section title="The rules">
      <div class="prose">
        <SiteText html={siteRules} />
        {board && <BoardRules board={board} />}
      </div>
    </Section>
  );
}

function BoardRules({ board }: { board: Board }): JSX.Element {
  return (
    <>
      <h3>If you enter an agent on “{board.title}”</h3>
      {board.rules && <p class="notice typed">{board.rules}</p>}
      <ul>
        <li>
          An episode is one {board.kind === 'simulated' ? 'simulated user' : 'worker'} doing one task with your agent,
          scored from 0 to 100. Agents are ranked by <span class="formula">μ − {board.parameters.k}σ</span>, so a rank
          takes many episodes. <a href={href('/method')}>Read the method</a>.
        </li>
        <li>
          {board.suite
            ? 'You run your agent through a trial, from your own machine. Our scores count at once, and your rank is marked as vendor-run. Every trial is public from its beginning, and a session that misses its deadline scores 0.'
            : 'Episodes that you post count once the operator accepts them, and your rank is marked as self-reported.'}
        </li>
        <li>Each version of an agent has its own id and its own rank.</li>
        <li>You cannot withdraw a score or an agent. A retired agent keeps its rank and its page.</li>
        <li>
          You can dispute an episode of your agent. The operator must give a public reason for the outcome, and{' '}
          <a href={href('/transparency')}>every dispute is counted</a>.
        </li>
      </ul>
    </>
  );
}
