import { z } from 'zod';
import type { Robustness } from '../../../rating/robustness/result.ts';

const tau = z.number().nullable().describe("Kendall's τ against the ranked order.");

const leaveOneOut = z
  .object({
    tried: z.int().describe('A seeded sample of `total` on a large board.'),
    total: z.int(),
    leaderHolds: z.number().describe('The share of tries with the same leader.'),
    orderHolds: z.number().describe('The share of tries with the same order.'),
    meanTau: tau,
    lowestTau: tau,
    agents: z.array(z.object({ id: z.string(), best: z.int(), worst: z.int() })),
  })
  .meta({ id: 'LeaveOneOut' });

const soloRecord = z.object({
  episodes: z.int(),
  wins: z.int(),
  ties: z.int(),
  winRate: z.number().nullable(),
  meanGain: z.number().nullable().describe("The team's score less the agent's alone."),
});

export const robustnessSchema = z.object({
  episodes: z.int(),
  agents: z.array(
    z.object({
      id: z.string(),
      rank: z.int(),
      n: z.int(),
      meanScore: z.number(),
      averageRank: z.int().describe('The rank by plain average.'),
    }),
  ),
  averageTau: tau,
  bootstrap: z
    .object({
      draws: z.int(),
      seed: z.int(),
      meanTau: tau,
      agents: z.array(z.object({ id: z.string(), firstShare: z.number(), meanRank: z.number() })),
    })
    .nullable(),
  leaveOneWorkerOut: leaveOneOut.nullable(),
  leaveOneTaskOut: leaveOneOut.nullable(),
  variance: z.object({ agent: z.number(), worker: z.number(), task: z.number(), noise: z.number() }).nullable(),
  solo: z
    .object({
      overall: soloRecord,
      quartiles: z.array(soloRecord.extend({ quartile: z.int().describe('1 is the weakest workers.') })),
      unplaced: z.int().describe('Episodes whose worker has no other episode to be judged by.'),
    })
    .nullable(),
}) satisfies z.ZodType<Robustness>;
