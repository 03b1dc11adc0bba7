import { z } from 'zod';
import { modelSchema, parametersSchema } from '../ledger/board.ts';

export const SIDES = ['agents', 'workers'] as const;
export type Side = (typeof SIDES)[number];

/** An entry with fewer episodes is provisional. */
export const ESTABLISHED_EPISODES = 30;

export const interval = z.tuple([z.number(), z.number()]);

export const warningSchema = z
  .object({
    code: z.string(),
    message: z.string(),
    groups: z.array(z.array(z.string())).optional().describe('For `disconnected`: the agents of each group.'),
  })
  .meta({ id: 'Warning' });

export const identitySchema = z.object({
  id: z.string(),
  name: z.string(),
  vendor: z.string().optional(),
  model: z.string().optional(),
  version: z.string().optional(),
  supersedes: z.string().optional(),
  retired: z.object({ at: z.string(), reason: z.string() }).optional(),
});

/** An agent on its own page, or for whoever edits it. */
export const describedAgentSchema = identitySchema.extend({
  description: z.string().optional().describe('Plain text, in its vendor’s words.'),
  link: z.string().optional(),
  licence: z.string().optional(),
});

export const certaintySchema = z.object({
  interval: interval.describe('95% interval of the expected score.'),
  rankRange: interval.describe('95% range of the rank: best, worst.'),
  pFirst: z.number().describe('The chance of being the best agent.'),
});

export const entrySchema = z
  .object({
    rank: z.int().describe('Equal scores share a rank.'),
    ...identitySchema.shape,
    mu: z.number(),
    sigma: z.number(),
    conservative: z.number().describe('μ − kσ, the ranked score.'),
    n: z.int().describe('Counted episodes.'),
    meanScore: z.number(),
    provisional: z.boolean().describe(`Fewer than ${ESTABLISHED_EPISODES} episodes.`),
    selfReported: z
      .number()
      .optional()
      .describe('For an agent: the share of its episodes that a vendor posted, from 0 to 1.'),
    vendorRun: z
      .number()
      .optional()
      .describe('For an agent with a trial: the share of its episodes that its vendor ran and the service scored.'),
    ...certaintySchema.partial().shape,
  })
  .meta({ id: 'LeaderboardEntry' });

export const pairSchema = z
  .object({
    a: z.string(),
    b: z.string(),
    difference: z.number().describe('a − b.'),
    sd: z.number(),
    pBetter: z.number().describe('The chance that a is better than b.'),
  })
  .meta({ id: 'Pair' });

export const calibratedParametersSchema = z
  .object({
    intercept: z.number(),
    agentSd: z.number(),
    workerSd: z.number(),
    taskSd: z.number(),
    noiseSd: z.number(),
    k: z.number(),
  })
  .meta({ id: 'CalibratedParameters' });

export const leaderboardSchema = z.object({
  model: modelSchema,
  of: z.enum(SIDES),
  episodes: z.int().describe('The episodes that were rated.'),
  settled: z
    .boolean()
    .describe(
      'False while the latest episodes are in the live filter only. A full fit then follows, and moves the figures a little.',
    ),
  parameters: z.union([parametersSchema, calibratedParametersSchema]),
  total: z.int().describe('Entries on all pages.'),
  entries: z.array(entrySchema),
  unranked: z.array(identitySchema).describe('Agents with no rated episode.'),
  warnings: z.array(warningSchema),
  pairs: z.array(pairSchema).optional(),
});

/** Which ledger an answer reflects. */
export const stampSchema = z.object({
  board: z.string(),
  sequence: z.int().describe('The last ledger entry that the answer reflects.'),
  hash: z.string().describe('The SHA-256 of that entry.'),
});

export type Warning = z.output<typeof warningSchema>;
export type Identity = z.output<typeof identitySchema>;
export type DescribedAgent = z.output<typeof describedAgentSchema>;
export type Certainty = z.output<typeof certaintySchema>;
export type LeaderboardEntry = z.output<typeof entrySchema>;
export type Pair = z.output<typeof pairSchema>;
export type Leaderboard = z.output<typeof leaderboardSchema>;
export type Stamp = z.output<typeof stampSchema>;
