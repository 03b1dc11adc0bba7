import { setTimeout as pause } from 'node:timers/promises';
import { SeatClient, takeSeat } from '../../client/index.ts';
import { isOutage, messageOf } from '../../core/errors.ts';
import { isAcpAgent } from '../../gym/acp/presets.ts';
import { SHARED_FOLDER } from '../../gym/folder/protocol.ts';
import type { Member, Seat } from '../../gym/runtime/member.ts';
import { connect } from '../../llm/connect.ts';
import { withinContext } from '../../llm/context.ts';
import { lightFetch } from '../../platform/light-fetch.ts';
import { seededRandom } from '../../rating/random.ts';
import { openModels } from '../gym/models.ts';
import { isModule, type ModelOptions } from '../gym/options.ts';
import type { SimulateOptions } from '../gym/simulate-options.ts';
import { buildTeam, externalAgentIn, planTeam } from '../gym/team.ts';

export interface SeatingOptions
  extends ModelOptions,
    Pick<
      SimulateOptions,
      'agentCmd' | 'agentAcp' | 'agentMount' | 'agentTokens' | 'model' | 'showExample' | 'userControl'
    > {
  /** Its id on the board. */
  agent: string;
  agentKind?: string;
}

/** A trial's session, as the agent is given it. */
export interface SeatOffer {
  link: string;
  position: number;
  /** Leaves the seat, and the session as it is. */
  signal: AbortSignal;
}

/**
 * Plays one session to its end, and resolves to how the agent failed, if it did. It rejects if the session is left
 * unfinished through no fault of the agent's, such as an outage of its model.
 */
export type SeatPlayer = (offer: SeatOffer) => Promise<string | undefined>;

/** Opens all that the agent needs, so that a missing key or program is found before the trial begins. */
export async function openAgent(
  options: SeatingOptions,
  suite: { environments: string[]; sessionSeconds: number },
): Promise<SeatPlayer> {
  const { agent: id, agentCmd, agentAcp, model } = options;
  const isCommand = agentCmd !== undefined || agentAcp !== undefined;
  const kind = options.agentKind ?? (!isCommand && isAcpAgent(id) ? id : 'collaborative');
  if (!isCommand && !model && !isAcpAgent(kind) && !isModule(kind))
    throw new Error(
      'Say what plays: a --model, --agent-cmd, --agent-acp, --mcp, --remote, or an --agent-kind that needs no model.',
    );
  const other = suite.environments.find((name) => name !== SHARED_FOLDER);
  if (other && (agentAcp !== undefined || isAcpAgent(kind)))
    throw new Error(`An ACP agent works in a shared folder, and this suite has ${other}. Seat it with --mcp.`);

  const flags = { ...options, agent: [kind], user: 'none' };
  const external = externalAgentIn(flags);
  const { models, budget } = await openModels(
    [agentAcp !== undefined || isAcpAgent(kind) ? undefined : model],
    options,
  );
  const setting = {
    hidden: [],
    environment: { name: SHARED_FOLDER },
    options: { ...options, deadline: suite.sessionSeconds },
    budget,
  };
  const [{ create }] = await buildTeam(planTeam(flags, external), setting, external);
  const connection = models.get(model ?? '');
  return (offer) =>
    playMember(
      create({ random: seededRandom(offer.position), model: withinContext(connection && connect(connection)) }),
      offer,
    );
}

async function playMember(member: Member, { link, signal }: SeatOffer): Promise<string | undefined> {
  const leaving = new AbortController();
  const seat = await takeSeat(link, {
    signal: AbortSignal.any([signal, leaving.signal]),
    fetch: lightFetch,
    waitsForServer: true,
  });
  try {
    const failure = await failureOf(member, seat);
    signal.throwIfAborted();
    // As in a simulation: a failure ends the session, whose work is scored, and an agent that has stopped is waiting.
    if (failure !== undefined) await seat.submit({ type: 'finish' });
    for await (const _ of seat.notifications);
    signal.throwIfAborted();
    return failure;
  } finally {
    leaving.abort();
    // The session is over or left, so an outage that the member reports now changes nothing.
    await member.close?.().catch((error) => (isOutage(error) ? undefined : Promise.reject(error)));
  }
}

async function failureOf(member: Member, seat: Seat): Promise<string | undefined> {
  const over = new Promise<undefined>((resolve) => seat.signal.addEventListener('abort', () => resolve(undefined)));
  const played = member.play(seat).then(
    () => undefined,
    (error) => (seat.signal.aborted ? undefined : isOutage(error) ? Promise.reject(error) : messageOf(error)),
  );
  // A member that is still thinking when the session ends is not waited for.
  return Promise.race([played, over]);
}

const POLL_MS = 500;

/** Hands the link to whatever reads standard output. Asking how the session stands does not start its clock. */
export const printLink: SeatPlayer = async ({ link, signal }) => {
  process.stdout.write(`${link}\n`);
  const seat = new SeatClient(link, { signal, fetch: lightFetch, waitsForServer: true });
  while ((await seat.summary()).state === 'playing') await pause(POLL_MS, undefined, { signal });
  return undefined;
};
