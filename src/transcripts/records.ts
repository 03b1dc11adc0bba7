const NEWLINE = 10;

/** A log has a few lines that were cut off, at most. Past this many, the rest of the file is taken to be something else. */
const MOST_UNREADABLE_LINES = 1000;

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The values of JSON Lines, one at a time, or the one value of an indented JSON file. */
export function* recordsOf(bytes: Uint8Array): Generator<unknown> {
  const decoder = new TextDecoder();
  if (/^\s*\{\s*\n/.test(decoder.decode(bytes.subarray(0, 100)))) return yield parsed(decoder.decode(bytes));

  let unreadable = 0;
  for (let start = 0; start < bytes.length && unreadable < MOST_UNREADABLE_LINES; ) {
    const end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    // Too short to be a record, as an empty line is.
    if (end - start > 4) {
      const record = parsed(decoder.decode(bytes.subarray(start, end)));
      if (record === undefined) unreadable++;
      else yield record;
    }
    start = end;
  }
}
