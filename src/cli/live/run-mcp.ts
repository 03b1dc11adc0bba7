import { once } from 'node:events';
import { join } from 'node:path';
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { takeSeat } from '../../client/index.ts';
import type { Seat } from '../../gym/runtime/member.ts';
import type { Simulation } from '../../gym/simulation/play-case.ts';
import { sessionName } from '../../gym/simulation/run-folder.ts';
import { SessionFiles } from '../../gym/simulation/session-files.ts';
import { type SessionSummary, selectCases, simulate } from '../../gym/simulation/simulate.ts';
import { mcpServerFor } from '../../live/mcp-server.ts';
import type { DataOptions, ModelOptions } from '../gym/options.ts';
import { prepareSimulation } from '../gym/run-simulation.ts';
import { tell } from '../output.ts';

export interface McpOptions extends DataOptions, ModelOptions {
  out: string;
  seat?: string;
  case?: number;
  agentName: string;
  userModel?: string;
  maxSteps: number;
  deadline: number;
}

/** Aborts when the client has gone. */
function disconnectSignal(): AbortSignal {
  const controller = new AbortController();
  process.stdin.once('end', () => controller.abort());
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => controller.abort());
  return controller.signal;
}

async function serve(server: McpServer, signal: AbortSignal): Promise<void> {
  await server.connect(new StdioServerTransport());
  if (!signal.aborted) await once(signal, 'abort');
  await server.close();
}

export async function serveSeat(link: string): Promise<void> {
  const signal = disconnectSignal();
  await serve(
    mcpServerFor(await takeSeat(link, { signal }), async () => 'Thank you.'),
    signal,
  );
}

export async function serveSimulation(source: string, options: McpOptions): Promise<void> {
  const signal = disconnectSignal();
  let sit: (seat: Seat) => void = () => {};
  const seated = new Promise<Seat>((resolve) => (sit = resolve));
  const play = async (seat: Seat): Promise<void> => {
    sit(seat);
    await once(seat.signal, 'abort');
  };
  const settings = { ...options, format: 'compact', concurrency: 1, seed: 0, idle: 1 } as const;
  const { simulation } = await prepareSimulation(source, settings, {
    label: options.agentName,
    create: () => ({ play }),
  });

  const played = simulate(simulation, [caseToPlay(simulation, options.case)], { concurrency: 1, signal });
  const verdict = played.then(({ sessions: [summary] }) => verdictOn(summary, options.out));
  const seat = await Promise.race([seated, verdict.then((text) => Promise.reject(new Error(text)))]);
  await serve(
    mcpServerFor(seat, () => verdict),
    signal,
  );
  tell(await verdict);
}

function caseToPlay({ environment, out }: Simulation, wanted?: number): ReturnType<typeof selectCases>[number] {
  const isOpen = ({ number }: { number: number }): boolean =>
    !new SessionFiles(join(out, 'results', sessionName(environment.name, number))).readResult();
  const open = selectCases(environment, { range: wanted === undefined ? undefined : [wanted, wanted + 1] }).find(
    isOpen,
  );
  if (open) return open;
  throw new Error(
    `${out} has a result for ${wanted === undefined ? 'every case' : `case ${wanted}`}. Choose another --out.`,
  );
}

function verdictOn({ case: number, status, performance, problem }: SessionSummary, out: string): string {
  const result = performance === null ? `is ${status}` : `scored ${performance.toFixed(3)} of 1`;
  return `Case ${number} ${result}, and is saved in ${out}. ${problem ?? ''}`.trim();
}
