import type { z } from 'zod';

export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'] as const;

export interface Image {
  mediaType: (typeof IMAGE_TYPES)[number];
  base64: string;
}

/** A prompt's name and number, such as `rubric-1`. It is stored with each answer, so raise the number with the wording. */
export type PromptVersion = `${string}-${string}`;

export interface Question<Answer> {
  /** Names the call in the stored history, and the schema on the wire: letters, digits and underscores. */
  purpose: string;
  /** Set by `askJudge`. */
  promptVersion?: PromptVersion;
  system: string;
  prompt: string;
  /** Shown before the prompt, in this order. */
  images?: Image[];
  /** An object whose fields are all required, since providers accept no other kind. */
  schema: z.ZodType<Answer>;
  signal?: AbortSignal;
}

/**
 * @example
 * const schema = z.object({ city: z.string() });
 * const { city } = await model.ask({ purpose: 'city', system: 'Name the city.', prompt: request, schema });
 */
export interface Model {
  /** `PROVIDER/NAME`. */
  readonly id: string;
  /** Rejects with `BadReply` if the model will not answer as asked, and otherwise with an `Outage`. */
  ask<Answer>(question: Question<Answer>): Promise<Answer>;
}

/** A prompt of titled sections. Empty ones are left out. */
export function sections(parts: Record<string, string | undefined | false>): string {
  return Object.entries(parts)
    .filter(([, text]) => text)
    .map(([title, text]) => `## ${title}\n${text}`)
    .join('\n\n');
}
