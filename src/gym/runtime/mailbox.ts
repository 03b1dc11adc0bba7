import type { SessionEvent } from './events.ts';

/** The events that one member has yet to see. */
export class Mailbox {
  #unread: SessionEvent[] = [];
  #wake?: () => void;
  #closed = false;

  get hasMail(): boolean {
    return this.#unread.length > 0;
  }

  /** The member has stopped, or can do nothing until it is notified. */
  get isWaiting(): boolean {
    return this.#closed || this.#wake !== undefined;
  }

  get isClosed(): boolean {
    return this.#closed;
  }

  put(event: SessionEvent): void {
    if (!this.#closed) this.#unread.push(event);
  }

  ring(): void {
    this.#wake?.();
    this.#wake = undefined;
  }

  close(): void {
    this.#closed = true;
    this.ring();
  }

  /** Waits until there are unread events and `mayRead` allows it. Undefined once closed. */
  async take(mayRead: () => boolean, onWait: () => void): Promise<SessionEvent[] | undefined> {
    while (!this.#closed && !(this.hasMail && mayRead())) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        onWait();
      });
    }
    return this.#closed ? undefined : this.#unread.splice(0);
  }
}
