import { hash } from 'node:crypto';

/** The same wherever a case is played. The query tells apart the cases of one number in different data sets. */
export const caseIdOf = (environment: string, number: number | undefined, query: string): string =>
  [environment, number, hash('sha256', query).slice(0, 6)].filter((part) => part !== undefined).join('-');
