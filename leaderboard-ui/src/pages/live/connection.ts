import { SeatClient, type SeatMessage } from '../../../../src/client/index.ts';
import type { Action, EnvironmentAction } from '../../../../src/gym/runtime/action.ts';
import type { SessionEvent, StartEvent } from '../../../../src/gym/runtime/events.ts';
import type { Briefing, Receipt } from '../../../../src/gym/runtime/member.ts';
import { SessionState } from '../../../../src/gym/runtime/state.ts';
import type { Status } from '../../../../src/live/presence.ts';

export const EDIT = 'EDITOR_UPDATE';

/** The session as the person's seat has been told it. */
export class Connection {
  readonly client: SeatClient;
  readonly events: SessionEvent[] = [];
  /** The editor's text at each revision. */
  readonly texts: string[] = [];
  state = new SessionState({ shared: {}, private: {}, team: [] });
  briefing?: Briefing;
  status?: Status;
  /** Why the connection is down, while it is. */
  offline?: string;
  failure?: Error;
  readonly #listeners = new Set<() => void>();
  readonly #closing = new AbortController();

  constructor(link: string) {
    this.client = new SeatClient(link, { signal: this.#closing.signal });
  }

  get start(): StartEvent {
    return this.events[0] as StartEvent;
  }

  get text(): string {
    return this.texts[this.texts.length - 1];
  }

  get seen(): number {
    return this.events[this.events.length - 1].index;
  }

  get isOver(): boolean {
    return this.events.at(-1)?.type === 'end';
  }

  async open(): Promise<void> {
    try {
      for await (const message of this.client.follow()) {
        this.#receive(message);
        this.#notify();
      }
    } catch (error) {
      this.failure = error as Error;
      this.#notify();
    }
  }

  close(): void {
    this.#closing.abort();
  }

  /** Returns a function that ends the watching. */
  watch(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  act(action: Action, seen = this.seen): Promise<Receipt> {
    return this.client.act(action, seen).catch(({ message: error }: Error) => ({ ok: false, error }));
  }

  /** Throws if it is refused. */
  async perform(action: Action): Promise<string> {
    const receipt = await this.act(action);
    if (!receipt.ok) throw new Error(receipt.error);
    return '';
  }

  run(name: string, args: EnvironmentAction['args']): Promise<string> {
    return this.perform({ type: 'task', name, args });
  }

  #receive({ type, data }: SeatMessage): void {
    this.offline = type === 'offline' ? data : undefined;
    if (type === 'briefing') this.briefing = data;
    if (type === 'status') this.status = data;
    if (type !== 'event') return;
    if (data.type === 'start') this.state = new SessionState(data);
    this.events.push(data);
    this.state.apply(data.patch);
    this.texts[this.state.revision] = String(this.state.shared[this.start.editor]);
  }

  #notify(): void {
    for (const listener of [...this.#listeners]) listener();
  }
}
