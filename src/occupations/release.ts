import { z } from 'zod';
import { parseOccupation } from './groups.ts';

const code = z.string().refine((text) => parseOccupation(text) === text, 'must be an O*NET code such as 13-2011.00');
const title = z.string().min(1).max(300);

/** A list that is checked only up to its first bad item, since zod would otherwise report every one. */
const listOf = (item: z.ZodString): z.ZodType<string[]> =>
  z.preprocess((list) => {
    const firstBad = Array.isArray(list) ? list.findIndex((value) => !z.validate(item, value)) : -1;
    return firstBad < 0 ? list : (list as unknown[]).slice(0, firstBad + 1);
  }, z.array(item));

export const occupationSchema = z.object({ code, title }).meta({ id: 'Occupation' });

const entrySchema = z.strictObject({
  code,
  title,
  reportedTitles: listOf(title).describe('What most people in the occupation call their job.'),
  alternateTitles: listOf(title),
  related: listOf(code).describe('Closest first.'),
});

export const releaseSchema = z
  .strictObject({
    version: z.string().max(20).nullable().describe('Such as 30.1.'),
    occupations: z.array(entrySchema).min(1).max(5_000),
  })
  .meta({ id: 'OnetRelease' });

export type Occupation = z.output<typeof occupationSchema>;
export type OccupationEntry = z.output<typeof entrySchema>;
/** What we keep of one release of O*NET. */
export type Release = z.output<typeof releaseSchema>;
