import { z } from 'zod';

/** Data sets hold a nested value as it is, or as a string of JSON. */
export const orJson = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> =>
  z.preprocess((value, context) => {
    try {
      return typeof value === 'string' ? JSON.parse(value) : value;
    } catch {
      context.addIssue('is not JSON');
      return z.NEVER;
    }
  }, schema);
