import { parse } from 'smol-toml';
import { z } from 'zod';
import type { FileTree } from '../../files/file-tree.ts';
import { parseJson } from '../../files/parse-json.ts';
import { type Rubric, rubricSchema } from '../rubric.ts';
import { checkedAt } from './draft.ts';

/** `partial_credit`, `Partial-Credit` and `partialCredit` are one key. */
function camelCased(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(camelCased);
  if (typeof value !== 'object' || value === null || value instanceof Date) return value;
  const keyOf = (key: string): string =>
    key.replace(/^[A-Z]+/, (start) => start.toLowerCase()).replace(/[-_ ](\w)/g, (_, letter) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [keyOf(key), camelCased(child)]));
}

export function readToml(tree: FileTree, path: string): unknown {
  const text = tree.textOf(path);
  try {
    return camelCased(parse(text));
  } catch (error) {
    throw new Error(`${path}: ${(error as Error).message.trim()}`);
  }
}

const asText = z
  .unknown()
  .transform((value) => (value == null || typeof value === 'string' ? (value ?? undefined) : JSON.stringify(value)));

const paperSchema = z.object({
  categories: z.array(
    z.object({
      name: z.string(),
      criteria: z.array(
        z.object({
          description: z.string(),
          points: z.number(),
          expectedValue: asText.optional(),
          evaluationMethod: asText.optional(),
        }),
      ),
    }),
  ),
});

/** TOML or JSON, in our shape or the paper's. What `tasks rubric --json` printed can be read back. */
export function readRubricFile(tree: FileTree, path: string): Rubric {
  const value = /\.json$/i.test(path) ? camelCased(parseJson(tree.textOf(path), path)) : readToml(tree, path);
  const { origin, model, promptVersion, frozen, ...fields } = checkedAt(path, z.looseObject({}), value);
  if (!fields.categories) return checkedAt(path, rubricSchema, fields);
  const criteria = checkedAt(path, paperSchema, fields).categories.flatMap(({ name: category, criteria }) =>
    criteria.map(({ description, points, expectedValue: expected, evaluationMethod: method }) => ({
      category,
      description,
      points,
      expected,
      method,
    })),
  );
  return checkedAt(path, rubricSchema, { criteria });
}
