import type { JSX } from 'preact';
import type { CellResult } from '../../../src/gym/runtime/kernel.ts';
import { Table } from '../components/table.tsx';
import { count } from '../format.ts';
import { Picture } from './picture.tsx';
import './cell-output.css';

export type Cell = CellResult & { code: string };

const extent = (shown: number, all: number, noun: string): string =>
  shown < all ? `the first ${shown} of ${count(all, noun)}` : count(all, noun);

/** What a notebook's cell printed and drew. A data frame is shown as a table, in place of its printed form. */
export function CellOutput({ cell: { output, plots, table }, number }: { cell: Cell; number: number }): JSX.Element {
  const printed = table
    ? output
        .split('\n')
        .slice(0, -table.lines - 1)
        .join('\n')
    : output;
  const [headings, ...rows]: string[][] = table?.rows ?? [];
  return (
    <>
      {printed.trim() && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be focusable
        <pre class="output" tabIndex={0}>
          {printed}
        </pre>
      )}
      {table && (
        <>
          <Table
            label={`Table of cell ${number}`}
            rows={rows}
            columns={headings.map((heading, at) => [heading || 'Row', (row: string[]) => row[at]])}
          />
          <small>
            Showing {extent(rows.length, table.shape[0], 'row')} and{' '}
            {extent(headings.length - 1, table.shape[1], 'column')}
          </small>
        </>
      )}
      {plots.map((plot) => (
        <Picture image={plot} />
      ))}
    </>
  );
}
