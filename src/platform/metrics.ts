import { collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Boards } from '../board/boards.ts';
import { SERVICE_ACCESS } from '../board/leaderboard/view.ts';

export interface Metrics {
  observe(route: string, status: number, seconds: number): void;
  /** In Prometheus's text format. */
  report(): Promise<string>;
}

/** This node's metrics. Labels hold route names and board ids, never a path, so their number is bounded. */
export function collectMetrics(boards: Boards): Metrics {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name: `collabskill_${name}`, help, labelNames, registers: [registry] });

  const requests = new Histogram({
    name: 'collabskill_request_seconds',
    help: 'Time until the headers of a response, by the operation id of its route.',
    labelNames: ['route', 'status'],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60],
    registers: [registry],
  });
  const databaseUp = gauge('database_up', 'Whether the database answered this scrape.');
  const sequence = gauge('board_sequence', "The entries in a board's ledger.", 'board');
  const rated = gauge('board_rated_episodes', "The episodes that count towards a board's ratings.", 'board');
  const pending = gauge('board_pending_episodes', "Vendors' episodes that await review.", 'board');

  return {
    observe: (route, status, seconds) => requests.observe({ route, status }, seconds),
    async report() {
      const views = await boards.views(SERVICE_ACCESS).catch(() => undefined);
      databaseUp.set(views ? 1 : 0);
      for (const { board, ledger, data } of views ?? []) {
        sequence.set({ board }, ledger.state.head.sequence);
        rated.set({ board }, ledger.state.rated);
        pending.set(
          { board },
          data.sources.reduce((sum, source) => sum + ledger.state.pendingFrom(source), 0),
        );
      }
      return registry.metrics();
    },
  };
}
