/** Replaces control characters, so that users' text cannot send escape sequences to the terminal. */
const printable = (text: string): string => text.replace(/[^\P{Cc}\n]/gu, '\uFFFD');

/** Progress, notes and errors, on standard error. */
export function tell(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** A result, on standard output: as JSON if asked, or else as text for people. */
export function report<Result>(result: Result, { json }: { json?: boolean }, asText: (result: Result) => string): void {
  process.stdout.write(`${json ? JSON.stringify(result, null, 2) : printable(asText(result))}\n`);
}

/** One line that rewrites itself in a terminal, and a line for each tenth in a log. */
export function progress(activity: string, total: number): (done: number) => void {
  let lastTenth = 0;
  return (done) => {
    const line = `${activity} ${count(done)} of ${count(total)}`;
    const tenth = Math.floor((10 * done) / total);
    if (process.stderr.isTTY) process.stderr.write(`\r${line}${done === total ? '\n' : ''}`);
    else if (tenth > lastTenth) tell(line);
    lastTenth = tenth;
  };
}

export const count = (value: number, noun?: string): string =>
  `${String(value).replace(/\B(?=(\d{3})+$)/g, ',')}${noun ? ` ${noun}${value === 1 ? '' : 's'}` : ''}`;

export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** Columns by their heading. One whose cells are all numbers is aligned right, and one with no cells is dropped. */
export function table<Row>(
  rows: Row[],
  columns: Record<string, (row: Row) => string | number | null | undefined>,
): string {
  const padded = Object.entries(columns).flatMap(([heading, cellOf]) => {
    const cells = rows.map((row) => String(cellOf(row) ?? '').replace(/\n/g, ' '));
    if (rows.length > 0 && cells.every((cell) => cell === '')) return [];
    const width = cells.reduce((widest, cell) => Math.max(widest, cell.length), heading.length);
    const isNumeric = cells.every((cell) => /^[-+\d.,%]*$/.test(cell));
    return [[heading, ...cells].map((cell) => (isNumeric ? cell.padStart(width) : cell.padEnd(width)))];
  });
  return padded[0]
    .map((_, line) =>
      padded
        .map((column) => column[line])
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
