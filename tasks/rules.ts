/** `cogym` reproduces Co-Gym's scores, quirks included. */
export const RULES = ['standard', 'cogym'] as const;

export type Rules = (typeof RULES)[number];
