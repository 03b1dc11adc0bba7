import type { AcpAgentOptions, AcpMember } from '../gym/acp/acp-agent.ts';
import type { Member } from '../gym/runtime/member.ts';
import type { Progress, StoredSession } from './store.ts';

/** Files are also shared after each tool, so this matters only while a long one runs. Each change costs a step. */
const SHARES_EVERY_MS = 10_000;

/** The agent words its own version and model, and an episode with too much metadata would be refused. */
const LONGEST_NAME = 200;

/** A real agent, which speaks the Agent Client Protocol in a sandbox. Users know it as a hosted agent. */
export interface SandboxedAgent {
  name: string;
  /** For one session, over all starts of its program. */
  tokenLimit: number;
  create(session: string, options: Omit<AcpAgentOptions, 'prepare' | 'version'>): AcpMember;
}

export interface RestartableMember extends Member {
  /** Whether playing again could help, after a failure of its own. */
  canRestart?(): boolean;
  /** Resolves once its program has ended and its folders are deleted, after the session has ended or been suspended. */
  stopped?(): Promise<void>;
}

/**
 * The agent as a member of a live session. All that must outlast its program is given to `save` as it happens, since the
 * session may be scored as soon as it has ended, and on another node.
 */
export function sandboxedMember(
  agent: SandboxedAgent,
  session: StoredSession,
  save: (progress: Progress) => void,
): RestartableMember {
  const earlier = session.tokens;
  const member = agent.create(session.id, {
    asksFirst: session.askFirst,
    sharesEveryMs: SHARES_EVERY_MS,
    sharesAfterTools: true,
    tokensUsed: earlier.input + earlier.output,
    linesAnswered: session.linesAnswered,
    onAnswered: (linesAnswered) => save({ ...progress(), linesAnswered }),
    onCall: () => save(progress()),
  });

  function progress(): Required<Pick<Progress, 'tokens'>> & Progress {
    const { token_usage: usage, agent_version: agentVersion, lm: model } = member.info();
    return {
      tokens: { input: earlier.input + usage.prompt_tokens, output: earlier.output + usage.completion_tokens },
      release: {
        agentVersion: agentVersion?.slice(0, LONGEST_NAME) ?? session.release?.agentVersion,
        model: model?.slice(0, LONGEST_NAME) ?? session.release?.model,
      },
      outage: member.modelProblem(),
    };
  }

  return {
    play: member.play,
    // It throws only an outage, which has been saved.
    stopped: async () => member.close?.().catch(() => {}),
    canRestart() {
      const { input, output } = progress().tokens;
      return input + output < agent.tokenLimit;
    },
  };
}
