import type { MemberKind, SessionEvent } from '../gym/runtime/events.ts';
import { LIVE_LIMITS } from './limits.ts';
import { Notifier } from './notifier.ts';
import type { Status } from './presence.ts';
import { EVENTS_AT_ONCE, eventMessages, HEARTBEAT, message } from './seat-stream.ts';

/** The seats' streams. Each reads the log at its own pace, so a slow one holds up nobody and queues nothing. */
export class Feed {
  readonly #events: SessionEvent[];
  readonly #status: (isAgentConnected: boolean) => Status;
  readonly #changes = new Notifier();
  readonly #streams = { agent: new Set<object>(), user: new Set<object>() };
  #beats = 0;
  #isClosed = false;

  constructor(earlier: SessionEvent[], status: (isAgentConnected: boolean) => Status) {
    this.#events = [...earlier];
    this.#status = status;
  }

  publish(event: SessionEvent): void {
    this.#events.push(event);
    this.#changes.notifyAll();
  }

  statusChanged(): void {
    this.#changes.notifyAll();
  }

  /** Sends a heartbeat, which keeps idle connections open and reveals dead ones. */
  beat(): void {
    this.#beats++;
    this.#changes.notifyAll();
  }

  close(): void {
    this.#isClosed = true;
    this.#changes.notifyAll();
  }

  async *stream(member: MemberKind, after: number, signal: AbortSignal): AsyncGenerator<string> {
    const [streams, own] = [this.#streams[member], {}];
    if (signal.aborted) return;
    if (streams.add(own).size > LIVE_LIMITS.streamsPerSeat) streams.delete(streams.values().next().value as object);
    const leave = (): void => {
      streams.delete(own);
      this.#changes.notifyAll();
    };
    signal.addEventListener('abort', leave);
    this.#changes.notifyAll();
    try {
      for (let [next, beats, shown] = [after + 1, this.#beats, '']; streams.has(own); ) {
        const page = this.#events.slice(next, next + EVENTS_AT_ONCE);
        // A status follows every event so far, so the first tells the page that it has caught up.
        const hasStatus = member === 'user' && next + page.length >= this.#events.length;
        const status: string = hasStatus ? message('status', this.#status(this.#streams.agent.size > 0)) : shown;
        const events = eventMessages(member, page);
        const text = events + (status === shown ? '' : status) + (beats === this.#beats ? '' : HEARTBEAT);
        [next, beats, shown] = [next + page.length, this.#beats, status];
        if (text) yield text;
        else if (page.length > 0) continue;
        else if (this.#isClosed) return;
        else await this.#changes.wait();
      }
    } finally {
      leave();
    }
  }
}
