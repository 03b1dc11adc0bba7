import type { SessionEvent } from '../gym/runtime/events.ts';
import type { Notification, Receipt, Seat } from '../gym/runtime/member.ts';
import { SeatClient, type SeatOptions } from './seat-client.ts';
import { ApiError } from './transport.ts';

const OVER = 409;

/**
 * Takes a seat in a live session. It is the `Seat` of `collabskill/gym`, so any member can play remotely.
 *
 * @example
 * const { notifications, submit } = await takeSeat(link);
 * for await (const { view } of notifications)
 *   if (view.chat.at(-1).from === 'user') await submit({ type: 'message', text: 'On it.' });
 */
export async function takeSeat(link: string, options: SeatOptions = {}): Promise<Seat> {
  const client = new SeatClient(link, options);
  const over = new AbortController();
  let latest = await client.view();
  const { briefing } = latest;
  const unread: SessionEvent[] = [];
  /** Event indexes: the last in a view that the member has read, and the last that it was notified of. */
  let [seen, notified] = [latest.seen, -1];
  /** The last event for this seat that the stream has brought. */
  let arrived = -1;
  const watchers = new Set<(event: SessionEvent) => void>();
  /** The actions under way, each of whose answers brings a view. */
  const acting = new Set<Promise<unknown>>();
  let wake = (): void => {};
  let failure: unknown;

  async function listen(): Promise<void> {
    for await (const { type, data } of client.follow()) {
      if (type !== 'event' || !data.audience.includes(briefing.name)) continue;
      if (data.index > latest.seen && acting.size === 1 && data.type === 'act' && data.member === briefing.name)
        await Promise.allSettled(acting);
      if (data.index > latest.seen) await refresh();
      unread.push(data);
      arrived = data.index;
      for (const watcher of watchers) watcher(data);
      wake();
    }
  }

  async function unlessOver<Answer>(request: Promise<Answer>): Promise<Answer | undefined> {
    return request.catch((error) =>
      error instanceof ApiError && error.status === OVER ? undefined : Promise.reject(error),
    );
  }

  async function refresh(given?: typeof latest): Promise<void> {
    const fresh = given ?? (await unlessOver(client.view()));
    if (fresh && fresh.seen >= latest.seen) latest = fresh;
  }

  function view(): Notification['view'] {
    seen = latest.seen;
    return latest.view;
  }

  /** A notification holds every event that its view reflects, as in a simulation, however slow the stream is. */
  const isBehind = (): boolean => arrived < latest.notified;

  async function* notifications(): AsyncGenerator<Notification> {
    while (!over.signal.aborted) {
      if (unread.length === 0 && notified >= 0 && !isBehind()) await unlessOver(client.act({ type: 'wait' }, notified));
      while ((unread.length === 0 || isBehind()) && !over.signal.aborted)
        await new Promise<void>((resolve) => (wake = resolve));
      const events = unread.splice(0);
      if (events.length === 0) break;
      notified = events[events.length - 1].index;
      if (!over.signal.aborted) yield { events, view: view() };
    }
    if (failure) throw failure;
  }

  async function submit(action: Parameters<Seat['submit']>[0]): Promise<Receipt> {
    // Asking for the next notification is what tells the session that the member waits.
    if (typeof action !== 'string' && action.type === 'wait') return { ok: true };
    const answered = act(action);
    acting.add(answered);
    return answered.finally(() => acting.delete(answered));
  }

  async function act(action: Parameters<Seat['submit']>[0]): Promise<Receipt> {
    const answer = await unlessOver(client.actAndView(action, seen));
    if (!answer) return { ok: false, error: 'The session is over.' };
    const { after, ...receipt } = answer;
    await refresh(after);
    return receipt;
  }

  listen()
    .catch((error) => (failure = options.signal?.aborted ? undefined : error))
    .finally(() => {
      over.abort();
      wake();
    });
  const files = typeof latest.view.shared[briefing.editor] === 'string' ? undefined : filesOf(client);
  return {
    briefing,
    notifications: { [Symbol.asyncIterator]: notifications },
    view,
    submit,
    files,
    watch(listener) {
      watchers.add(listener);
      return () => watchers.delete(listener);
    },
    signal: over.signal,
  };
}

const filesOf = (client: SeatClient): Seat['files'] => ({
  async put(bytes) {
    const chunks: Uint8Array<ArrayBuffer>[] = [];
    for await (const chunk of bytes) chunks.push(new Uint8Array(chunk));
    return client.upload(new Blob(chunks));
  },
  async *read(hash) {
    yield new Uint8Array(await (await client.download(hash)).arrayBuffer());
  },
});
