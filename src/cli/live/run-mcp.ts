import { once } from 'node:events';
import { join } from 'node:path';
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { takeSeat } from '../../client/index.ts';
import type { Seat } from '../../gym/runtime/member.ts';
import { playerOf } from '../../gym/simulation/case-lock.ts';
import type { NumberedCase, Simulation } from '../../gym/simulation/play-case.ts';
import type { SessionRecord } from '../../gym/simulation/result-files.ts';
import { sessionName } from '../../gym/simulation/run-folder.ts';
import { selectCases } from '../../gym/simulation/selection.ts';
import { SessionFiles } from '../../gym/simulation/session-files.ts';
import { type SessionSummary, simulate } from '../../gym/simulation/simulate.ts';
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
export function disconnectSignal(): AbortSignal {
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

export async function serveSeat(
  link: string,
  signal: AbortSignal = disconnectSignal(),
  describeEnding = async (): Promise<string> => 'Thank you.',
): Promise<void> {
  const seat = await takeSeat(link, { signal });
  const { name, team } = seat.briefing;
  if (team.some((member) => member.name === name && member.kind === 'user'))
    throw new Error("That is the person's link, which opens in a browser. Give --seat the agent's link.");
  await serve(mcpServerFor(seat, describeEnding), signal);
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

  const rescored = scoreAgain(simulation, signal);
  const open = caseToPlay(simulation, options.case);
  if (!open) {
    await rescored;
    const which = options.case === undefined ? 'every case' : `case ${options.case}`;
    throw new Error(`${options.out} has a result for ${which}. Choose another --out.`);
  }

  const played = simulate(simulation, [open], { concurrency: 1, signal });
  const verdict = played.then(({ sessions: [summary] }) => verdictOn(summary, options.out));
  const seat = await Promise.race([seated, verdict.then((text) => Promise.reject(new Error(text)))]);
  await serve(
    mcpServerFor(seat, () => verdict),
    signal,
  );
  await rescored;
  tell(await verdict);
}

const resultOf = ({ environment, out }: Simulation, { number }: NumberedCase): SessionRecord | undefined =>
  new SessionFiles(join(out, 'results', sessionName(environment.name, number))).readResult();

function caseToPlay(simulation: Simulation, wanted?: number): NumberedCase | undefined {
  const cases = selectCases(simulation.environment, { range: wanted === undefined ? undefined : [wanted, wanted + 1] });
  const open = cases.filter((numbered) => !resultOf(simulation, numbered));
  const { out, environment } = simulation;
  return open.find(({ number }) => !playerOf(out, sessionName(environment.name, number))) ?? open[0];
}

/** Scores the sessions whose judge was down, or whose client left before the score. None is played again. */
function scoreAgain(simulation: Simulation, signal: AbortSignal): Promise<unknown> {
  const isUnscored = (numbered: NumberedCase): boolean => resultOf(simulation, numbered)?.score.status === 'unscored';
  const onSession = (summary: SessionSummary): void => tell(verdictOn(summary, simulation.out));
  const cases = selectCases(simulation.environment, {}).filter(isUnscored);
  return simulate(simulation, cases, { concurrency: 1, signal, onSession });
}

function verdictOn({ case: number, status, performance, problem }: SessionSummary, out: string): string {
  const result = performance === null ? `is ${status}` : `scored ${performance.toFixed(3)} of 1`;
  return `Case ${number} ${result}, and is saved in ${out}. ${problem ?? ''}`.trim();
}
