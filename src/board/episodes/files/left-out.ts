import { isMissing } from '../../../files/cells.ts';
import type { Cell } from '../../../files/table.ts';
import { type Field, type Mapping, plainName } from './columns.ts';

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

const NO = ['false', '0', 'no'];

export const isOwnExport = (header: string[]): boolean =>
  ['number', 'status'].every((name) => header.map(plainName).includes(name));

/** Qualtrics's `Status` as a number is a sum of flags. As a label it is "Survey Preview", "Survey Test" or "Spam". */
const [PREVIEW, TEST, SPAM] = [1, 2, 8];

/** Some layouts list rows that are not meant to count: CollabSkill's `sessions.json`, Qualtrics's, MTurk's and our own. */
export function leftOutRule(header: string[], mapping: Mapping): LeftOutRule {
  const names = header.map(plainName);
  const find = (...wanted: string[]): number[] => wanted.map((name) => names.indexOf(name));
  const required = (['score', 'agent', 'worker'] as const).filter((field) => mapping.has(field));
  const lacking = (cells: Cell[], fields: Field[]): string | undefined => {
    const absent = fields.find((field) => isMissing(cells[mapping.get(field) as number]));
    return absent && `with no ${absent}`;
  };

  const [graded, skipped, status] = find('autogradestatus', 'skipped', 'status');
  if (graded >= 0) {
    return {
      columns: [graded, skipped],
      reason(cells) {
        if (!isMissing(cells[skipped]) && !NO.includes(word(cells[skipped]))) return 'skipped';
        return word(cells[graded]) === 'done' ? lacking(cells, required) : 'not graded';
      },
    };
  }

  const [finished, progress, channel] = find('finished', 'progress', 'distributionchannel');
  if (finished >= 0 && ['responseid', 'recordeddate', 'v1'].some((name) => names.includes(name))) {
    return {
      columns: [status, finished, progress, channel],
      reason(cells) {
        const [flags, kind] = [Number(word(cells[status])), `${word(cells[status])} ${word(cells[channel])}`];
        if (flags & (PREVIEW | TEST) || /preview|test/.test(kind)) return 'from a preview or test';
        if (flags & SPAM || kind.includes('spam')) return 'marked as spam';
        // The word for "finished" is in the account's language.
        const state = word(cells[finished]);
        const isShort = !['true', '1'].includes(state) && Number.parseFloat(word(cells[progress])) < 100;
        if (NO.includes(state) || isShort) return 'unfinished';
        // One who is screened out, or declines, finishes without answering.
        return lacking(cells, ['score']);
      },
    };
  }

  const [assignment, reject] = find('assignmentstatus', 'reject');
  if (assignment >= 0) {
    return {
      columns: [assignment, reject],
      reason: (cells) => (word(cells[assignment]) === 'rejected' || !isMissing(cells[reject]) ? 'rejected' : undefined),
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
