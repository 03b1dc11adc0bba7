/** Rows gathered by the level they have in one column: level i owns `rows[starts[i]]` up to `rows[starts[i + 1]]`. */
export interface RowGroups {
  rows: Int32Array;
  starts: Int32Array;
}

/** A stable counting sort of `rows` by `column`. */
export function groupRows(rows: Int32Array, column: Int32Array, levels: number): RowGroups {
  const starts = new Int32Array(levels + 1);
  for (let i = 0; i < rows.length; i++) starts[column[rows[i]] + 1]++;
  for (let level = 0; level < levels; level++) starts[level + 1] += starts[level];
  const next = starts.slice();
  const sorted = new Int32Array(rows.length);
  for (let i = 0; i < rows.length; i++) sorted[next[column[rows[i]]]++] = rows[i];
  return { rows: sorted, starts };
}

export function rowsOf({ rows, starts }: RowGroups, level: number): Int32Array {
  return rows.subarray(starts[level], starts[level + 1]);
}
