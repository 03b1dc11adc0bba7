import type { ComponentChildren, JSX } from 'preact';

/** A column of numbers is aligned right. */
export type Column<Row> = [heading: ComponentChildren, cell: (row: Row) => ComponentChildren, kind?: 'number'];

interface Props<Row> {
  label: string;
  rows: Row[];
  /** `false` leaves a column out. */
  columns: (Column<NoInfer<Row>> | false)[];
}

export function Table<Row>({ label, rows, columns: all }: Props<Row>): JSX.Element {
  const columns = all.filter((column) => column !== false);
  return (
    <Scroller label={label}>
      <table>
        <thead>
          <tr>
            {columns.map(([heading, , kind]) => (
              <th scope="col" class={kind}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {columns.map(([, cell, kind]) => (
                <td class={kind}>{cell(row)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

/** What is too wide for a phone scrolls by itself, with the keyboard too. */
export function Scroller({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be focusable
    <section class="card scroller" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}
