import { isMissing } from '../../../files/cells.ts';
import type { Cell } from '../../../files/table.ts';
import { type Mapping, plainName } from './columns.ts';

export interface LeftOutRule {
  /** The columns that the rule reads, beyond the mapped ones. */
  columns: number[];
  /** Why the row is not meant to count, if it is not. */
  reason(cells: Cell[]): string | undefined;
}

const word = (cell: Cell): string =>
  typeof cell === 'object' && cell
    ? 'object'
    : String(cell ?? '')
        .trim()
        .toLowerCase();

export const isOwnExport = (header: string[]): boolean =>
  ['number', 'status'].every((name) => header.map(plainName).includes(name));

/** Two layouts list rows that are valid but do not count: CollabSkill's `sessions.json`, and our own export. */
export function leftOutRule(header: string[], mapping: Mapping): LeftOutRule {
  const names = header.map(plainName);
  const [graded, skipped, status] = ['autogradestatus', 'skipped', 'status'].map((name) => names.indexOf(name));

  if (graded >= 0) {
    const required = (['score', 'agent', 'worker'] as const).filter((field) => mapping.has(field));
    return {
      columns: [graded, skipped],
      reason(cells) {
        if (!isMissing(cells[skipped]) && !['false', '0', 'no'].includes(word(cells[skipped]))) return 'skipped';
        if (word(cells[graded]) !== 'done') return 'not graded';
        const absent = required.find((field) => isMissing(cells[mapping.get(field) as number]));
        return absent && `with no ${absent}`;
      },
    };
  }
  if (isOwnExport(header)) {
    return {
      columns: [status],
      reason: (cells) => ['pending', 'rejected', 'voided'].find((name) => name === word(cells[status])),
    };
  }
  return { columns: [], reason: () => undefined };
}
