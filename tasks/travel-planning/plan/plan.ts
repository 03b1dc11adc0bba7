import { z } from 'zod';

export const MEALS = ['breakfast', 'lunch', 'dinner'] as const;
export const ITEMS = ['transportation', 'breakfast', 'attraction', 'lunch', 'dinner', 'accommodation'] as const;

export type Field = 'current_city' | (typeof ITEMS)[number];

/** A day in TravelPlanner's JSON. A field can be absent, which is not the same as `-`. */
export type PlanDay = { [Name in Field]?: string } & { day?: number | string; days?: number | string };

// Models also write a value as a list.
const list = z.array(z.string()).transform((items) => items.join(';'));

const field = z
  .union([z.string(), list])
  .nullable()
  .transform((text) => text ?? '')
  .optional();

export const planSchema: z.ZodType<PlanDay[]> = z.array(
  z.looseObject({
    current_city: field,
    transportation: field,
    breakfast: field,
    attraction: z
      .array(z.string())
      .transform((sights) => sights.map((sight) => `${sight.replace(/;$/, '')};`).join(''))
      .or(field)
      .optional(),
    lunch: field,
    dinner: field,
    accommodation: field,
  }),
);

const LABELS: Record<Field, string> = {
  current_city: 'Current City',
  transportation: 'Transportation',
  breakfast: 'Breakfast',
  attraction: 'Attraction',
  lunch: 'Lunch',
  dinner: 'Dinner',
  accommodation: 'Accommodation',
};

export const FIELDS = Object.keys(LABELS) as Field[];

/** The layout that the task asks for. */
export const formatPlan = (plan: PlanDay[]): string =>
  plan
    .map((day, at) => [`Day ${at + 1}:`, ...FIELDS.map((name) => `${LABELS[name]}: ${day[name] ?? '-'}`)].join('\n'))
    .join('\n\n');
