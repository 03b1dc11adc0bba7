import type { JSX } from 'preact';
import type { LeaderboardEntry } from '../../../../src/board/leaderboard/schema.ts';
import type { BoardLeaderboard } from '../../../../src/client/index.ts';
import { ticksFor } from '../../../../src/http/wording.ts';
import { AgentLink, Marks, makerOf } from '../../components/agent-name.tsx';
import { TieMark } from '../../components/verdict.tsx';
import { count, fixed, rankRange } from '../../format.ts';
import { href } from '../../location.ts';

export function Bars({ leaderboard }: { leaderboard: BoardLeaderboard }): JSX.Element {
  const { of, entries, parameters } = leaderboard;
  const ticks = ticksFor(entries);
  const along = (value: number): number => (100 * (value - ticks[0])) / (ticks[ticks.length - 1] - ticks[0]);

  return (
    <div class="card">
      <table class="bars" aria-label={`The ${of}, best first`} style={{ '--steps': ticks.length - 1 }}>
        <thead>
          <tr>
            <th scope="col" class="rank">
              Rank
            </th>
            <th scope="col">{of === 'agents' ? 'Agent' : 'Worker'}</th>
            <td class="bar" aria-hidden="true">
              <div class="axis">
                {ticks.map((tick) => (
                  <span key={tick} style={{ left: `${along(tick)}%` }}>
                    {String(tick).replace('-', '−')}
                  </span>
                ))}
              </div>
            </td>
            {[`μ − ${parameters.k}σ`, 'μ', 'σ', 'Episodes'].map((heading) => (
              <th key={heading} scope="col" class="number">
                {heading}
              </th>
            ))}
            {entries[0].rankRange && (
              <th scope="col" class="confidence">
                Rank range
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {entries.map((entry) => (
            <tr key={entry.id} class={of === 'agents' && entry.provisional ? 'provisional' : undefined}>
              <td class="rank">{count(entry.rank)}</td>
              <th scope="row" class="who">
                {of === 'agents' ? <AgentCell entry={entry} /> : <WorkerCell entry={entry} />}
              </th>
              <td class="bar" aria-hidden="true">
                <div class="track">
                  <span class="solid" style={{ width: `${along(entry.conservative)}%` }} />
                  <span class="faded" style={{ width: `${along(entry.mu) - along(entry.conservative)}%` }} />
                </div>
              </td>
              <td class="number score">{fixed(entry.conservative)}</td>
              <td class="number mu" data-label="μ">
                {fixed(entry.mu)}
              </td>
              <td class="number sigma" data-label="σ">
                {fixed(entry.sigma)}
              </td>
              <td class="number n" data-label="episodes">
                {count(entry.n)}
              </td>
              {entry.rankRange && (
                <td class="confidence" data-label="rank range">
                  <b>{rankRange(entry.rankRange)}</b> <TieMark entry={entry} leaderboard={leaderboard} />
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function AgentCell({ entry }: { entry: LeaderboardEntry }): JSX.Element {
  return (
    <>
      <AgentLink agent={entry} /> <Marks of={entry} />
      {makerOf(entry) && <small>{makerOf(entry)}</small>}
    </>
  );
}

function WorkerCell({ entry: { id, provisional } }: { entry: LeaderboardEntry }): JSX.Element {
  return (
    <>
      <a class="name pseudonym" href={href('/episodes', { worker: id })}>
        {id}
      </a>
      {provisional && <small>provisional</small>}
    </>
  );
}
