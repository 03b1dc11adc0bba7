import { legible, teamText, workspaceText } from '../gym/members/prompt-text.ts';
import type { Seat, View } from '../gym/runtime/member.ts';

/**
 * The most in one reply, in bytes of JSON. Clients cut longer ones without telling the server: Codex at 10,000 tokens of
 * four bytes, Gemini CLI at 40,000 characters, and Claude Code at 25,000 tokens.
 */
const PAGE_BYTES = 24_000;

interface Part {
  text: string;
  /** The component that it shows, if it is no line of the chat or notice. */
  component?: string;
}

/** What an MCP client has yet to be sent of its seat, as text. It is handed out a page at a time. */
export class Unread {
  readonly #seat: Pick<Seat, 'briefing' | 'view'>;
  #lines: Part[] = [];
  #components: Part[] = [];
  /** The view whose text has been queued or sent. */
  #queued?: View;
  #editorRevision = 0;

  constructor(seat: Pick<Seat, 'briefing' | 'view'>) {
    this.#seat = seat;
  }

  /** The last revision at which the client had the editor's whole text. An edit cannot overwrite what came later. */
  get editorRevision(): number {
    return this.#editorRevision;
  }

  add(text: string): void {
    this.#lines.push({ text });
  }

  /** Makes everything unread, the task included. */
  startOver(): void {
    const { briefing } = this.#seat;
    this.#queued = undefined;
    this.#lines = [{ text: `Team: ${teamText(briefing)}\n\n${briefing.description}\n` }];
  }

  /** The editor needs no repeating if it holds just what the client wrote. */
  skipOwnEdit(text: string): void {
    const { editor } = this.#seat.briefing;
    if (this.#queued?.observation[editor] !== text) return;
    this.#components = this.#components.filter(({ component }) => component !== editor);
  }

  isEmpty(): boolean {
    return this.#lines.length + this.#components.length === 0;
  }

  /** The chat comes first and then the latest changes, so that the rest of a long table holds up neither. */
  takePage(): string {
    const page: string[] = [];
    let room = PAGE_BYTES;
    for (const parts of [this.#lines, this.#components]) {
      while (parts.length > 0 && room > 0) {
        const { text, component } = parts[0];
        const start = startOf(text, room);
        if (start) page.push(start);
        room = start === text ? room - bytesOf(text) : 0;
        if (start === text) parts.shift();
        else if (start) parts[0].text = `[${component ?? 'The text'}, continued]\n${text.slice(start.length)}`;
      }
    }
    const { editor } = this.#seat.briefing;
    if (!this.#components.some(({ component }) => component === editor))
      this.#editorRevision = this.#queued?.revision ?? 0;
    return page.join('\n');
  }

  /** Queues what has changed. A component's new value replaces what is left of its old one. */
  catchUp(): void {
    const [before, now] = [this.#queued, this.#seat.view()];
    this.#queued = now;
    for (const { from, text } of now.chat.slice(before?.chat.length))
      if (!before || from !== this.#seat.briefing.name) this.add(`${from} says: ${text}`);
    for (const { id } of now.pending)
      if (!before?.pending.some((request) => request.id === id)) this.add(`The change ${id} awaits the user's answer.`);
    if (now.asleep && !before?.asleep) this.add('The user has paused you. Wait for a notification.');

    const changed = Object.entries(now.observation)
      .filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(before?.observation[name]))
      .map(([name, value]) => ({ component: name, text: workspaceText({ observation: { [name]: legible(value) } }) }));
    const rest = this.#components.filter((old) => !changed.some(({ component }) => component === old.component));
    this.#components = [...changed, ...rest];
  }
}

const encoder = new TextEncoder();
const bytesOf = (text: string): number => encoder.encode(JSON.stringify(text)).length;

/** As much of the text as fits: whole lines if that loses little, and never half a character. */
function startOf(text: string, bytes: number): string {
  let start = text.slice(0, bytes);
  while (start && bytesOf(start) > bytes) start = start.slice(0, Math.floor(start.length * 0.9));
  if (start === text) return text;
  const lineEnd = start.lastIndexOf('\n') + 1;
  return lineEnd > start.length / 2 ? start.slice(0, lineEnd) : start.replace(/[\uD800-\uDBFF]$/, '');
}
