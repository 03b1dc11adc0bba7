import { useEffect, useState } from 'preact/hooks';
import { readKept } from '../../kept.ts';
import { type Kept, useKept } from '../../use-kept.ts';
import type { Connection, TypedAction } from './connection.ts';

interface Unsent {
  id: number;
  /** Those of one box are sent in order, and never wait for another box. */
  box: string;
  text: string;
  action: TypedAction;
  /** It has landed if the log has it after this event. */
  after: number;
}

export interface Outbox {
  /** What is in the box, never older than a keystroke. */
  read(): string;
  type(text: string | ((last: string) => string)): void;
  /** Sends what is in the box, and empties it. */
  send(): void;
  /** Sent, and not yet in the log. */
  waiting: string[];
  /** Why the last one was refused. Its text is then back in the box. */
  refusal?: string;
}

const useQueue = (connection: Connection): Kept<Unsent[]> => useKept<Unsent[]>(`${connection.keptAs} outbox`, []);

/** What every box of the session has yet to deliver. */
export function useUnsent(connection: Connection): Unsent[] {
  const [queue] = useQueue(connection);
  const isFirst = (unsent: Unsent): boolean => unsent === queue.find(({ box }) => box === unsent.box);
  return queue.filter((unsent) => !(isFirst(unsent) && connection.landed(unsent.action, unsent.after)));
}

/**
 * A box whose text becomes an action, such as a message or a cell. The browser keeps the text until the action is in
 * the log, and it is done once, through any reload, closed tab or restart. `before` runs ahead of each.
 *
 * @example
 * const outbox = useOutbox(connection, 'chat', (text) => ({ type: 'message', text: text.trim() }));
 */
export function useOutbox(
  connection: Connection,
  box: string,
  actionOf: (text: string) => TypedAction,
  before?: () => Promise<void>,
): Outbox {
  const key = `${connection.keptAs} box ${box}`;
  const [, type] = useKept(key, '');
  const [queue, setQueue] = useQueue(connection);
  const [refusal, setRefusal] = useState<string>();
  const next = queue.find((unsent) => unsent.box === box);

  async function deliver({ id, action, after, text: typed }: Unsent): Promise<void> {
    await before?.();
    const receipt = await connection.act(action, after, { retry: true });
    const index = receipt.ok ? (await connection.landing(action, after)).index : after;
    if (!connection.isOpen) return;
    setRefusal(receipt.ok ? undefined : receipt.error);
    setQueue((last) => {
      // Another tab may have settled it first.
      if (!last.some((unsent) => unsent.id === id)) return last;
      if (!receipt.ok) type((newer) => `${typed}\n${newer}`.trim());
      // An equal action behind it must not be taken for this one.
      return last
        .filter((unsent) => unsent.id !== id)
        .map((unsent) => (unsent.box === box ? { ...unsent, after: Math.max(unsent.after, index) } : unsent));
    });
  }
  useEffect(() => void (next && deliver(next)), [next?.id]);

  const send = (): void =>
    type((typed) => {
      if (typed.trim() === '') return typed;
      const unsent = { id: Math.random(), box, text: typed, action: actionOf(typed), after: connection.seen };
      setQueue((last) => [...last, unsent]);
      return '';
    });
  const waiting = useUnsent(connection).flatMap((unsent) => (unsent.box === box ? unsent.text : []));
  return { read: () => readKept(key) ?? '', type, send, waiting, refusal };
}
