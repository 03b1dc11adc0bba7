import { SeatClient, type SeatMessage } from '../../../../src/client/index.ts';
import type { ActOptions } from '../../../../src/client/seat-client.ts';
import type { Action, EnvironmentAction } from '../../../../src/gym/runtime/action.ts';
import type { SessionEvent, StartEvent } from '../../../../src/gym/runtime/events.ts';
import type { Briefing, Receipt } from '../../../../src/gym/runtime/member.ts';
import { SessionState } from '../../../../src/gym/runtime/state.ts';
import type { Status } from '../../../../src/live/presence.ts';
import { explain } from '../../errors.ts';
import { siteFetch } from '../../site-fetch.ts';

export const EDIT = 'EDITOR_UPDATE';

export interface Version {
  text: string;
  /** The event that made it. */
  event: SessionEvent;
}

/** An action that carries what the person typed. */
export type TypedAction = EnvironmentAction | Extract<Action, { type: 'message' }>;

const contentOf = (action: TypedAction): string =>
  action.type === 'message' ? action.text : JSON.stringify([action.name, action.args]);

/** The session as the person's seat has been told it. */
export class Connection {
  readonly client: SeatClient;
  /** The start of every key under which the browser keeps this session's work. */
  readonly keptAs: string;
  readonly events: SessionEvent[] = [];
  /** The editor's text at each revision. */
  readonly texts: string[] = [];
  /** Each change of the editor's text. */
  readonly versions: Version[] = [];
  state = new SessionState({ shared: {}, private: {}, team: [] });
  briefing?: Briefing;
  status?: Status;
  /** Why the connection is down, while it is. */
  offline?: string;
  failure?: Error;
  /** Holds an event back for as long as it gives something to wait for. */
  beforeEvent?: (event: SessionEvent) => Promise<unknown> | undefined;
  readonly #listeners = new Set<() => void>();
  readonly #closing = new AbortController();

  constructor(session: string, seat: string) {
    const link = `/live#session=${session}&seat=${seat}`;
    this.client = new SeatClient(link, { fetch: siteFetch, signal: this.#closing.signal });
    this.keptAs = `live ${session}`;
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

  /** Whether this page can still act. */
  get isOpen(): boolean {
    return !this.isOver && !this.failure && !this.#closing.signal.aborted;
  }

  async open(): Promise<void> {
    try {
      for await (const message of this.client.follow()) {
        const prepare = (): Promise<unknown> | undefined =>
          message.type === 'event' ? this.beforeEvent?.(message.data) : undefined;
        for (let preparing = prepare(); preparing; preparing = prepare()) await preparing;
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

  act(action: Action, seen = this.seen, options?: ActOptions): Promise<Receipt> {
    return this.client.act(action, seen, options).catch((error) => ({ ok: false, error: explain(error) }));
  }

  /** The event by which the person's action took effect, if there is one after the index `after`. */
  landed(action: TypedAction, after: number): SessionEvent | undefined {
    return this.events.find(
      (event) =>
        event.index > after &&
        event.type === 'act' &&
        event.member === 'user' &&
        !event.error &&
        event.action.type === action.type &&
        contentOf(event.action) === contentOf(action),
    );
  }

  /** The same, once the stream has brought it. */
  landing(action: TypedAction, after: number): Promise<SessionEvent> {
    return new Promise((resolve) => {
      const check = (): void => {
        const event = this.landed(action, after);
        if (!event) return;
        stop();
        resolve(event);
      };
      const stop = this.watch(check);
      check();
    });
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
    if (this.text !== this.versions.at(-1)?.text) this.versions.push({ text: this.text, event: data });
  }

  #notify(): void {
    for (const listener of [...this.#listeners]) listener();
  }
}
