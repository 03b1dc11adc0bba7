import type { JSX } from 'preact';
import type { Agent } from '../../../src/client/index.ts';
import type { Query } from '../location.ts';
import { Search } from './controls.tsx';
import { Empty } from './loaded.tsx';
import { Pager, pageOf } from './pager.tsx';
import { type Column, Table } from './table.tsx';

interface Props<Row> {
  label: string;
  agents: Row[];
  columns: Column<NoInfer<Row>>[];
  query: Query;
}

/** A list of agents that is already here in full, searched and paged in the browser. */
export function AgentTable<Row extends Agent>({ label, agents, columns, query }: Props<Row>): JSX.Element {
  const wanted = query.search?.trim().toLowerCase() ?? '';
  const rows = agents.filter(({ id, name, vendor }) =>
    [id, name, vendor].some((text) => text?.toLowerCase().includes(wanted)),
  );
  return (
    <>
      <div class="controls">
        <Search label="Search" name="search" query={query} />
      </div>
      {rows.length === 0 ? (
        <Empty>There are no such agents.</Empty>
      ) : (
        <Table label={label} rows={pageOf(rows, query)} columns={columns} />
      )}
      <Pager query={query} total={rows.length} />
    </>
  );
}
