import { isDeepStrictEqual } from 'node:util';
import type { Action } from '../gym/runtime/action.ts';
import type { MemberKind, SessionEvent } from '../gym/runtime/events.ts';
import type { Receipt } from '../gym/runtime/member.ts';

/** What is going on between events. Only the person is told. */
export interface Status {
  /** `away` is a remote agent that is not connected. */
  agent: 'thinking' | 'waiting' | 'away' | 'stopped';
  /** Why it has stopped. */
  problem?: string;
  /** The agent has tried to finish, and since then has done no more work and not been written to. */
  isAgentDone: boolean;
  running: { member: MemberKind; action: Action }[];
}

/** Follows what the members are doing now. None of it is logged. */
export class Presence {
  readonly #isRemote: boolean;
  readonly #onChange: () => void;
  readonly #running = new Map<Status['running'][number], Promise<Receipt>>();
  #agent: Pick<Status, 'agent' | 'problem'> = { agent: 'thinking' };
  #agentNotifiedAt = 0;
  #isAgentDone = false;

  constructor(isRemote: boolean, onChange: () => void) {
    this.#isRemote = isRemote;
    this.#onChange = onChange;
  }

  status(isAgentConnected: boolean): Status {
    const agent = this.#isRemote && !isAgentConnected ? { agent: 'away' as const } : this.#agent;
    return { ...agent, isAgentDone: this.#isAgentDone, running: [...this.#running.keys()] };
  }

  show(agent: Status['agent'], problem?: string): void {
    if (agent === this.#agent.agent && problem === this.#agent.problem) return;
    this.#agent = { agent, problem };
    this.#onChange();
  }

  showDone(): void {
    this.#isAgentDone = true;
    this.#onChange();
  }

  /** A remote agent is taken to think from its being notified until it says that it waits. */
  onEvent({ index, audience, patch }: SessionEvent): void {
    if (patch.chat?.from === 'user') this.#isAgentDone = false;
    if (this.#isRemote && audience.includes('agent'))
      [this.#agent, this.#agentNotifiedAt] = [{ agent: 'thinking' }, index];
  }

  onRemoteAction(isWait: boolean, seen: number): void {
    this.show(isWait && seen >= this.#agentNotifiedAt ? 'waiting' : 'thinking');
  }

  track(member: MemberKind, action: Action, receipt: Promise<Receipt>): Promise<Receipt> {
    const running = { member, action };
    if (member === 'agent' && action.type === 'task') this.#isAgentDone = false;
    this.#running.set(running, receipt);
    this.#onChange();
    return receipt.finally(() => {
      this.#running.delete(running);
      this.#onChange();
    });
  }

  receiptOf(member: MemberKind, action: Action): Promise<Receipt> | undefined {
    return [...this.#running].find(([running]) => isDeepStrictEqual(running, { member, action }))?.[1];
  }
}
