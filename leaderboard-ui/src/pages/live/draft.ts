import { combine, merge } from '../../../../src/gym/runtime/merge.ts';
import { type Connection, EDIT } from './connection.ts';

/** A pause in typing. Each save wakes the agent, so not every keystroke is one. */
const SAVE_MS = 1200;

type Choice = 'mine' | 'theirs' | 'both';

interface Kept {
  base: string;
  text: string;
  sent?: string;
}

/** What the person has in the editor, kept in step with the shared text. Nothing that they typed is dropped unasked. */
export class Draft {
  text: string;
  /** The versions to choose from, while the person and the agent have changed the same passage. */
  clash?: Record<Choice, string>;
  refusal?: string;
  readonly #connection: Connection;
  readonly #key: string;
  readonly #onChange: () => void;
  /** The shared text that `text` grew from, and the last event known with it. */
  #base: string;
  #seen: number;
  #sent?: string;
  #saving?: Promise<void>;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(connection: Connection, key: string, onChange: () => void) {
    const fresh: Kept = { base: connection.text, text: connection.text };
    const { base, text, sent }: Kept = JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? fresh;
    [this.#connection, this.#key, this.#onChange] = [connection, key, onChange];
    this.#base = sent !== undefined && this.#hasLanded(sent, 0) ? sent : base;
    this.#seen = connection.seen;
    this.text = text;
    this.#catchUp();
    connection.watch(() => this.#catchUp());
  }

  get isSaved(): boolean {
    return this.text === this.#base && !this.clash;
  }

  type(text: string): void {
    this.text = text;
    this.#catchUp();
    this.#saveSoon();
  }

  resolve(side: Choice): void {
    this.text = this.clash?.[side] ?? this.text;
    this.#base = this.#connection.text;
    this.#catchUp();
    void this.save();
  }

  async save(): Promise<void> {
    while (this.#saving) await this.#saving;
    if (this.isSaved || this.clash) return;
    this.#saving = this.#send().finally(() => {
      [this.#saving, this.#sent] = [undefined, undefined];
      this.#catchUp();
    });
    await this.#saving;
  }

  async #send(): Promise<void> {
    const [{ text }, { length: from }] = [this, this.#connection.events];
    this.#sent = text;
    this.#keep();
    const receipt = await this.#connection.act({ type: 'task', name: EDIT, args: { text } }, this.#seen);
    this.refusal = receipt.ok ? undefined : receipt.error;
    if (!receipt.ok) return;
    // The server may have merged it, which only its event shows.
    while (!this.#hasLanded(text, from)) await this.#nextMessage();
    this.#base = text;
  }

  #catchUp(): void {
    const { text: shared, seen } = this.#connection;
    if (this.#sent === undefined) {
      const merged = shared === this.#base ? this.text : merge(this.#base, this.text, shared);
      if (merged === undefined) {
        const { text: mine, leftOut } = combine(this.#base, this.text, shared);
        const both = [mine, ...leftOut.map(({ insert }) => insert.trim()).filter(Boolean)].join('\n\n');
        this.clash = { mine, theirs: combine(this.#base, shared, this.text).text, both };
      } else {
        if (merged !== shared && (shared !== this.#base || this.#timer === undefined)) this.#saveSoon();
        [this.text, this.#base, this.#seen, this.clash] = [merged, shared, seen, undefined];
      }
    }
    this.#keep();
    this.#onChange();
  }

  #saveSoon(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), SAVE_MS);
  }

  #keep(): void {
    const kept: Kept = { base: this.#base, text: this.text, sent: this.#sent };
    if (this.isSaved && this.#sent === undefined) sessionStorage.removeItem(this.#key);
    else sessionStorage.setItem(this.#key, JSON.stringify(kept));
  }

  #hasLanded(text: string, from: number): boolean {
    return this.#connection.events
      .slice(from)
      .some(
        (event) =>
          event.type === 'act' &&
          event.member === 'user' &&
          !event.error &&
          event.action.type === 'task' &&
          event.action.args.text === text,
      );
  }

  #nextMessage(): Promise<void> {
    return new Promise((resolve) => {
      const stop = this.#connection.watch(() => {
        stop();
        resolve();
      });
    });
  }
}
