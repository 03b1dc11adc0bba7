import type { JSX } from 'preact';
import type { Gap } from '../../../src/board/leaderboard/answers/confidence.ts';
import { roughly, signed, span } from '../format.ts';

export function TieMark({ isTied }: { isTied: boolean }): JSX.Element {
  return <span class={isTied ? 'tag tie' : 'tag good'}>{isTied ? 'Statistically tied' : 'A real gap'}</span>;
}

export function gapText({ difference, interval, tied, episodesToSeparate }: Gap): string {
  const gap = `The expected difference is ${signed(difference, 1)} points (95% interval ${span(interval)}).`;
  if (!tied) return gap;
  if (episodesToSeparate === null)
    return `${gap} They are so close that no realistic number of episodes would separate them.`;
  return `${gap} If it holds, about ${roughly(episodesToSeparate)} more ${episodesToSeparate === 1 ? 'episode' : 'episodes'} of each would separate them.`;
}
