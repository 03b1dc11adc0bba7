import type { ModelProxy, ModelTally } from '../../llm/proxy/model-proxy.ts';
import { USE_TOOL } from '../runtime/activity.ts';
import type { Member, Seat } from '../runtime/member.ts';
import type { SelfReport } from './connection.ts';
import { Conversation, type ConversationOptions, type TurnEnd } from './conversation.ts';
import { hasUser } from './prompt.ts';
import type { AgentSandbox } from './running-agent.ts';

/** The user must hear that the turn is over, even from an agent that says nothing. */
const UNSAID: Record<string, string> = {
  max_tokens: '(The agent stopped at the limit of its output.)',
  max_turn_requests: '(The agent stopped at its limit of steps for one turn.)',
  refusal: '(The agent refused to go on.)',
};
const SILENCE = '(The agent ended its turn without a message.)';

export interface AcpAgentOptions extends ConversationOptions {
  /** Makes a fresh sandbox. It is given the tokens that the agent has already used in this session. */
  prepare(tokensUsed: number): Promise<AgentSandbox>;
  /** Of the agent's own program, if that speaks the protocol through an adapter. */
  version?: string;
  /** In a session that resumes: those that it used before. */
  tokensUsed?: number;
  /** In a session that resumes: the last number that `onAnswered` gave. */
  linesAnswered?: number;
  /** Called after each turn, with how many lines of the chat need no further turn. */
  onAnswered?(lines: number): void;
  /** Called after each request to its model, when `info` and `modelProblem` may have changed. */
  onCall?(): void;
}

/** What is known of an agent so far. */
export type AgentRecord = {
  /** The model that did the work, as the proxy saw it, or else as the agent named it. */
  lm?: string;
  /** As the provider counted them. */
  token_usage: { prompt_tokens: number; completion_tokens: number };
  models: Record<string, ModelTally>;
  agent_version?: string;
  reported: SelfReport;
  proxy_notes: string[];
};

export interface AcpMember extends Member {
  info(): AgentRecord;
  /** Why its model is out of reach, for as long as it is. */
  modelProblem(): string | undefined;
}

/**
 * An agent that speaks the Agent Client Protocol, as a member of a session in a shared folder. Each message from a user
 * starts a turn. A turn ends with the agent's files being saved, and its last words being sent as a message.
 *
 * The program starts when it is first needed. If `play` is called again, or the session has resumed, a fresh one is given
 * the whole chat.
 *
 * @example const member = acpAgent({ prepare, sharesEveryMs: 2000 });
 */
export function acpAgent(options: AcpAgentOptions): AcpMember {
  const proxies: ModelProxy[] = [];
  let latest: Conversation | undefined;
  let playing: Promise<unknown> = Promise.resolve();
  /** The session ended while the agent was waiting for a provider that was failing. */
  let outage: unknown;
  let { linesAnswered = 0 } = options;

  const tokens = (side: 'input' | 'output'): number => proxies.reduce((sum, { spent }) => sum + spent[side], 0);

  async function converse(seat: Seat): Promise<Conversation> {
    const sandbox = await options.prepare((options.tokensUsed ?? 0) + tokens('input') + tokens('output'));
    if (sandbox.proxy) proxies.push(sandbox.proxy);
    latest = new Conversation(seat, sandbox, options);
    return latest;
  }

  async function play(seat: Seat): Promise<void> {
    let conversation: Conversation | undefined;
    let linesTaken = linesAnswered;
    /** A turn that is yet to be handed off, as when the agents have been paused. */
    let ended: TurnEnd | undefined;
    let wasPaused = false;
    try {
      for await (const _ of seat.notifications) {
        while (ended || wasPaused || hasMessage(seat, linesTaken)) {
          if (conversation && ended) {
            if (!(await handOff(seat, conversation, ended))) break;
            ended = undefined;
            if (!wasPaused) linesAnswered = linesTaken;
            options.onAnswered?.(linesAnswered);
            continue;
          }
          if (conversation?.wasEnded) {
            await conversation.close();
            conversation = undefined;
          }
          await withdrawRequests(seat);
          linesTaken = seat.view().chat.length;
          conversation ??= await converse(seat);
          ended = await conversation.turn();
          linesTaken = Math.max(linesTaken, conversation.linesTold);
          wasPaused = ended.isPaused;
        }
        await seat.submit({ type: ended || hasUser(seat.briefing) ? 'wait' : 'finish' });
      }
    } catch (error) {
      if (seat.signal.aborted) outage = proxies.at(-1)?.outage;
      throw error;
    } finally {
      await conversation?.close();
    }
  }

  function info(): AgentRecord {
    const reported = latest?.agent?.connection.reported ?? {};
    const models: AgentRecord['models'] = {};
    for (const [name, tally] of proxies.flatMap(({ tallies }) => [...tallies])) {
      const { calls = 0, input = 0, output = 0 } = models[name] ?? {};
      models[name] = { calls: calls + tally.calls, input: input + tally.input, output: output + tally.output };
    }
    return {
      lm: proxies.findLast(({ model }) => model)?.model ?? reported.model,
      token_usage: { prompt_tokens: tokens('input'), completion_tokens: tokens('output') },
      models,
      agent_version: options.version ?? reported.version,
      reported,
      proxy_notes: [...new Set(proxies.flatMap(({ notes }) => [...notes]))],
    };
  }

  return {
    play(seat) {
      const result = play(seat);
      playing = result.catch(() => {});
      return result;
    },
    async close() {
      await playing;
      if (outage) throw outage;
    },
    info,
    modelProblem: () => proxies.at(-1)?.outage?.message ?? proxies.at(-1)?.neverAnswered,
    records: () => ({ info: info(), stderr: latest?.agent?.stderr ?? '' }),
  };
}

/** The first line is the request. After it, only a user starts a turn: not a nudge, and not another agent. */
function hasMessage({ view, briefing }: Seat, linesTaken: number): boolean {
  const users = briefing.team.filter(({ kind }) => kind === 'user').map(({ name }) => name);
  return view().chat.some(({ from }, at) => at >= linesTaken && (at === 0 || users.includes(from)));
}

/** Nothing waits for their answers once the turn has ended, or its program has. */
async function withdrawRequests(seat: Seat): Promise<void> {
  for (const { id, requester, action } of seat.view().pending)
    if (requester === seat.briefing.name && action.name === USE_TOOL.name) await seat.submit({ type: 'reject', id });
}

/** False if the agent may not act now. */
async function handOff(seat: Seat, conversation: Conversation, { words, reason }: TurnEnd): Promise<boolean> {
  if (seat.view().asleep || seat.signal.aborted) return false;
  await withdrawRequests(seat);
  await conversation.share();
  if (reason !== 'cancelled' && hasUser(seat.briefing))
    return (await seat.submit({ type: 'message', text: words || (UNSAID[reason] ?? SILENCE) })).ok;
  if (words) seat.report?.({ kind: 'text', text: words });
  return true;
}
