import { useEffect, useMemo, useReducer } from 'preact/hooks';
import { combine, merge, mergeKeepingBoth } from '../../../../src/gym/runtime/merge.ts';
import { readKept, writeKept } from '../../kept.ts';
import type { Connection } from './connection.ts';
import type { SharedText } from './shared-text.ts';

/** A pause in typing. Each save wakes the agent, so not every keystroke is one. */
const SAVE_MS = 1200;

type Choice = 'mine' | 'theirs' | 'both';

interface Unsaved {
  /** The shared text that `text` grew from. */
  base: string;
  text: string;
  /** A save that had no answer yet, and the last event before it. */
  sent?: { text: string; after: number };
}

const keyOf = (connection: Connection, { name }: SharedText): string => `${connection.keptAs} draft ${name}`;

/** By tab, so that two tabs on one session cannot overwrite each other's. */
const keptDrafts = (key: string): Record<string, Unsaved> => readKept(key) ?? {};

const baseOf = (connection: Connection, shared: SharedText, { base, sent }: Unsaved): string =>
  sent && connection.landed(shared.write(sent.text), sent.after) ? sent.text : base;

/** What was typed in this browser and never reached the session. */
export const unsavedTexts = (connection: Connection, shared: SharedText): string[] =>
  Object.values(keptDrafts(keyOf(connection, shared)))
    .filter((kept) => kept.text !== baseOf(connection, shared, kept))
    .map(({ text }) => text);

/**
 * A draft of `shared` that redraws its component. The connection must have caught up.
 *
 * @example
 * const draft = useDraft(connection, editorText(connection));
 * <CodeEditor read={() => draft.text} onType={(text) => draft.type(text)} … />
 */
export function useDraft(connection: Connection, shared: SharedText): Draft {
  const [, redraw] = useReducer<number, void>((draws) => draws + 1, 0);
  const draft = useMemo(() => new Draft(connection, shared, () => queueMicrotask(redraw)), [shared.name]);
  useEffect(() => () => void draft.close(), [draft]);
  return draft;
}

/** One draft, or several together. */
export type UnsavedWork = Pick<Draft, 'isSaved' | 'clash' | 'refusal' | 'save'>;

/**
 * What the person has typed over a shared text, kept in step with it. Nothing that they typed is dropped unasked: the
 * browser keeps it until it is saved.
 */
export class Draft {
  readonly shared: SharedText;
  text: string;
  /** The versions to choose from, while the person and the agent have changed the same passage. */
  clash?: Record<Choice, string>;
  refusal?: string;
  readonly #connection: Connection;
  readonly #key: string;
  readonly #tab = crypto.getRandomValues(new Uint32Array(2)).join('-');
  /** The tabs that had left unsaved text when this one opened. */
  readonly #earlierTabs: string[];
  readonly #onChange: () => void;
  readonly #stopWatching: () => void;
  /** The shared text that `text` grew from, and the last event known with it. */
  #base: string;
  #seen: number;
  #sent?: Unsaved['sent'];
  #saving?: Promise<void>;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(connection: Connection, shared: SharedText, onChange: () => void) {
    this.shared = shared;
    this.#connection = connection;
    this.#onChange = onChange;
    this.#key = keyOf(connection, shared);
    this.#earlierTabs = Object.keys(keptDrafts(this.#key));
    this.text = this.#base = this.#latest;
    this.#seen = connection.seen;
    this.#catchUp();
    this.#stopWatching = connection.watch(() => this.#catchUp());
  }

  get isSaved(): boolean {
    return this.text === this.#base && !this.clash && !this.#sent;
  }

  get #latest(): string {
    return this.shared.versions().at(-1)?.text ?? '';
  }

  type(text: string): void {
    this.text = text;
    this.#catchUp();
    this.#saveSoon();
  }

  resolve(side: Choice): void {
    this.text = this.clash?.[side] ?? this.text;
    this.#base = this.#latest;
    this.#catchUp();
    void this.save();
  }

  async save(): Promise<void> {
    while (this.#saving) await this.#saving;
    if (this.isSaved || this.clash || !this.#connection.isOpen) return;
    this.#saving = this.#send().finally(() => {
      this.#saving = undefined;
      this.#catchUp();
    });
    await this.#saving;
  }

  /** Saves what it can. The rest stays kept for the next draft of this text. */
  async close(): Promise<void> {
    this.#stopWatching();
    await this.save();
  }

  async #send(): Promise<void> {
    const connection = this.#connection;
    const sent = { text: this.text, after: this.#seen };
    const action = this.shared.write(sent.text);
    this.#sent = sent;
    this.#keep();
    const receipt = await connection.act(action, sent.after);
    // The page has left the session, so whether it arrived is for the next one to find out.
    if (!connection.isOpen) return;
    this.refusal = receipt.ok ? undefined : receipt.error;
    if (receipt.ok) {
      // The server may have merged it, which only its event shows.
      await connection.landing(action, sent.after);
      this.#base = sent.text;
    }
    this.#sent = undefined;
  }

  #catchUp(): void {
    if (!this.#sent) this.#mergeLatest();
    while (this.isSaved && this.#earlierTabs.length > 0) this.#takeOver(this.#earlierTabs.pop() as string);
    this.#keep();
    this.#onChange();
  }

  #mergeLatest(): void {
    const latest = this.#latest;
    const merged = latest === this.#base ? this.text : merge(this.#base, this.text, latest);
    if (merged === undefined) {
      this.clash = {
        mine: combine(this.#base, this.text, latest).text,
        theirs: combine(this.#base, latest, this.text).text,
        both: mergeKeepingBoth(this.#base, this.text, latest),
      };
      return;
    }
    if (merged !== latest && latest !== this.#base) this.#saveSoon();
    [this.text, this.#base, this.#seen, this.clash] = [merged, latest, this.#connection.seen, undefined];
  }

  #takeOver(tab: string): void {
    const { [tab]: kept, ...others } = keptDrafts(this.#key);
    if (!kept) return;
    writeKept(this.#key, { ...others, [this.#tab]: kept });
    [this.text, this.#base] = [kept.text, baseOf(this.#connection, this.shared, kept)];
    this.#mergeLatest();
    this.#saveSoon();
  }

  #saveSoon(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), SAVE_MS);
  }

  #keep(): void {
    const { [this.#tab]: own, ...drafts } = keptDrafts(this.#key);
    if (this.isSaved && !own) return;
    if (!this.isSaved) drafts[this.#tab] = { base: this.#base, text: this.text, sent: this.#sent };
    writeKept(this.#key, Object.keys(drafts).length > 0 ? drafts : undefined);
  }
}
