import { createParser } from 'eventsource-parser';
import type { Usage } from '../provider.ts';
import { isFields, type WireFormat } from './wire-formats.ts';

export interface Reading {
  /** Absent if the reply gave no count. */
  usage?: Usage;
  /** An error that came after status 200, as JSON. */
  error?: string;
}

/** Reads a reply as it passes, whether it is one JSON value or server-sent events. */
export function replyMeter(format: WireFormat, isStream: boolean): { feed(bytes: Uint8Array): void; read(): Reading } {
  const decoder = new TextDecoder();
  let counts: Record<string, number> | undefined;
  let error: unknown;
  let whole = '';

  function take(json: string): void {
    for (const message of [parsed(json)].flat().filter(isFields)) {
      const found = format.countsIn(message);
      const numbers = Object.entries(isFields(found) ? found : {}).filter(([, count]) => typeof count === 'number');
      if (numbers.length > 0) counts = { ...counts, ...(Object.fromEntries(numbers) as Record<string, number>) };
      const { type, response } = message;
      error ??= message.error ?? (type === 'error' ? message : isFields(response) ? response.error : undefined);
    }
  }
  const events = createParser({ onEvent: ({ data }) => take(data) });

  return {
    feed(bytes) {
      const text = decoder.decode(bytes, { stream: true });
      if (isStream) events.feed(text);
      else whole += text;
    },
    read() {
      if (isStream) events.feed('\n\n');
      else take(whole);
      return { usage: counts && format.usageOf(counts), error: error ? JSON.stringify(error) : undefined };
    },
  };
}

/** A stream may also hold words such as [DONE]. */
function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
