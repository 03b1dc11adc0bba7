import { z } from 'zod';

const LONGEST_NAME = 255;

/** A path below some folder, with `/` between its parts. */
export const isSafeName = (name: string): boolean =>
  name.length <= LONGEST_NAME &&
  !/[\p{Cc}\p{Cs}\\]|^[a-z]:/iu.test(name) &&
  name.split('/').every((part) => !['', '.', '..'].includes(part.trim()));

export const fileName = z
  .string()
  .normalize()
  .refine(isSafeName, `must be a relative path of at most ${LONGEST_NAME} characters, without ".." or "\\"`);

export const namedFileSchema = z
  .strictObject({
    name: fileName,
    hash: z.string().regex(/^[0-9a-f]{64}$/, 'must be a SHA-256 in hexadecimal'),
    size: z.int().min(0),
  })
  .meta({ id: 'NamedFile' });

/** A file in the file store, under the name that its owner gave it. */
export type NamedFile = z.output<typeof namedFileSchema>;
