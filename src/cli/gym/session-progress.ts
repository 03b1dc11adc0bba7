import { SingleBar } from 'cli-progress';
import type { SessionSummary } from '../../gym/simulation/simulate.ts';
import { progress, tell } from '../output.ts';

/** A bar in a terminal, and plain lines in a log. Problems are told as they come. */
export function sessionProgress(total: number): { add(session: SessionSummary, run?: string): void; stop(): void } {
  const format = '{bar} {value} of {total} sessions, {duration_formatted}';
  const bar = process.stderr.isTTY
    ? new SingleBar({ format, clearOnComplete: true, linewrap: true, forceRedraw: true })
    : undefined;
  const show = bar ? (done: number): void => bar.update(done) : progress('Sessions:', total);
  let done = 0;
  bar?.start(total, 0);
  return {
    add({ case: number, status, problem }, run) {
      if (problem && bar) process.stderr.write('\r\x1b[K');
      if (problem) tell(`${run ? `${run}, ` : ''}case ${number}, ${status}: ${problem}`);
      show(++done);
    },
    stop: () => bar?.stop(),
  };
}
