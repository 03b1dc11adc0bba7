import { ApiError } from '../../src/client/index.ts';

export const UNREACHABLE = 'The service could not be reached. Check your connection, then try again.';

export interface FieldFault {
  /** A control's name, which is its path in the request, such as `agents.0.id`. */
  field: string;
  message: string;
}

/**
 * A fault that the page itself finds in a field. It is shown as one from the service would be.
 *
 * @example throw new FieldError([{ field: 'id', message: 'is already registered' }]);
 */
export class FieldError extends Error {
  constructor(readonly faults: FieldFault[]) {
    super(faults[0].message);
  }
}

export function faultsIn(error: unknown): FieldFault[] {
  if (error instanceof FieldError) return error.faults;
  return error instanceof ApiError ? error.problem.errors : [];
}

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** `agents.0.setupText` is "Agents 1, setup text". */
const inWords = (field: string): string =>
  capitalised(
    field
      .replace(/\.(\d+)/g, (_, index) => ` ${Number(index) + 1}`)
      .replaceAll('.', ', ')
      .replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`),
  );

/** The service words most faults to follow a field's name, as in "is required". */
export function sentenceFor({ field, message }: FieldFault, label = inWords(field)): string {
  const followsName = /^(is|are|must|cannot|has|needs)\b/.test(message);
  const text = label === '' ? capitalised(message) : `“${label}”${followsName ? '' : ':'} ${message}`;
  return /[.?]$/.test(text) ? text : `${text}.`;
}

/** What to tell a person about any error: the cause in plain words, and what to do next. */
export function explain(error: unknown): string {
  const faults = faultsIn(error).slice(0, 3);
  if (faults.length > 0) return faults.map((fault) => sentenceFor(fault)).join(' ');
  if (error instanceof ApiError) {
    const { status, message } = error;
    if (status === 502 || status === 504) return UNREACHABLE;
    return status >= 500 && !/again/i.test(message) ? `${message} Try again in a moment.` : message;
  }
  // The browser's own errors, such as a download that broke off, have names of their own and are worded for programmers.
  return error instanceof Error && error.name === 'Error' ? error.message : UNREACHABLE;
}
