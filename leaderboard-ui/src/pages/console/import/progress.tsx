import type { JSX } from 'preact';
import { count } from '../../../format.ts';
import './import.css';

export interface Step {
  activity: string;
  done?: number;
  total?: number;
}

export function Progress({ activity, done, total }: Step): JSX.Element {
  return (
    <div class="job-progress">
      <span>{done === undefined ? `${activity}…` : `${activity}: ${count(done)} of ${count(total ?? 0)}`}</span>
      {done === undefined ? (
        <progress key="waiting" aria-label={activity} />
      ) : (
        <progress aria-label={activity} value={done} max={total} />
      )}
    </div>
  );
}
