import type { JSX } from 'preact';
import type { Field } from '../../../../../src/board/episodes/files/columns.ts';
import type { EpisodeFile } from '../../../../../src/board/episodes/files/read-episodes.ts';
import type { RowProblem } from '../../../../../src/board/episodes/files/row-reader.ts';
import { Section } from '../../../components/figures.tsx';
import { Pager, pageOf } from '../../../components/pager.tsx';
import { type Column, Table } from '../../../components/table.tsx';
import { day } from '../../../format.ts';
import type { Query } from '../../../location.ts';
import { FIELD_NAMES } from './field-names.ts';
import type { Layout } from './file-jobs.worker.ts';

const ROWS_SHOWN = 5;
const COLUMNS_SHOWN = 40;

const shortened = (text: string): string => (text.length > 60 ? `${text.slice(0, 60)}…` : text);

/** For a file that cannot be read as episodes yet. */
export function FirstCells({ header, firstRows }: Layout): JSX.Element | null {
  type Row = Layout['firstRows'][number];
  if (firstRows.length === 0) return null;
  const columns = header.flatMap((name, at): Column<Row>[] =>
    name ? [[shortened(name), ({ cells }) => shortened(cells[at] ?? '')]] : [],
  );
  return (
    <Section title="First rows" about="As they stand in the file.">
      <Table
        label="The file’s first rows"
        rows={firstRows}
        columns={[['Row', ({ number }) => number, 'number'], ...columns.slice(0, COLUMNS_SHOWN)]}
      />
    </Section>
  );
}

export function FirstEpisodes({ episodes, rows, evidence, mapping, unused, notes }: EpisodeFile): JSX.Element {
  const shown = episodes.slice(0, ROWS_SHOWN).map((episode, at): Partial<Record<Field, unknown>> & { row: number } => ({
    ...episode,
    ...episode.effort,
    completedAt: episode.completedAt && `${day(episode.completedAt)}, ${episode.completedAt.slice(11, 16)} UTC`,
    evidence: evidence?.get(rows[at])?.join('; '),
    row: rows[at],
  }));
  const textOf = (value: unknown): string => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));
  const columns = (Object.keys(FIELD_NAMES) as Field[])
    .filter((field) => mapping[field])
    .map((field): Column<(typeof shown)[number]> => [FIELD_NAMES[field], (row) => shortened(textOf(row[field] ?? ''))]);
  const ignored = unused.length > 0 ? `Ignored columns: ${unused.map(shortened).join(', ')}.` : 'No column is ignored.';
  return (
    <Section
      title="First rows"
      about={['As they will be recorded, with scores from 0 to 100.', ignored, ...notes].join(' ')}
    >
      {shown.length > 0 && (
        <Table label="The first episodes" rows={shown} columns={[['Row', ({ row }) => row, 'number'], ...columns]} />
      )}
    </Section>
  );
}

export function BadRows({ problems, query }: { problems: RowProblem[]; query: Query }): JSX.Element | null {
  if (problems.length === 0) return null;
  return (
    <Section title="Bad rows" about="Mend them in the file and choose it again, or leave them out.">
      <Table
        label="Bad rows and their causes"
        rows={pageOf(problems, query)}
        columns={[
          ['Row', ({ row }) => row, 'number'],
          ['Column', ({ column }) => column],
          ['Cause', ({ cause }) => <span class="typed">{cause}</span>],
        ]}
      />
      <Pager query={query} total={problems.length} />
    </Section>
  );
}
