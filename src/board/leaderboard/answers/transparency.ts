import { z } from 'zod';
import { isoTime } from '../../../core/time.ts';
import { assignmentSchema, modelSchema, parametersSchema } from '../../ledger/board.ts';
import { countsSchema, reasonsSchema } from '../jobs/episode-counts.ts';
import { identityOf } from '../present.ts';
import { identitySchema } from '../schema.ts';
import type { BoardView } from '../view.ts';

export const transparencySchema = z.object({
  agents: z.array(identitySchema.extend({ counts: countsSchema, reasons: reasonsSchema })),
  parameters: z
    .array(
      parametersSchema.extend({
        sequence: z.int(),
        recordedAt: z.string(),
        model: modelSchema,
        assignment: assignmentSchema.optional(),
        reason: z.string().optional(),
      }),
    )
    .describe('Every setting that the board has had, oldest first.'),
});

export type Transparency = z.output<typeof transparencySchema>;

/** Everything that an operator or a vendor has done which could sway a rank. */
export async function answerTransparency(view: BoardView): Promise<Transparency> {
  const { columns, ratings, reasons } = view.data;
  const { value: episodeCounts } = await view.ask('episodeCounts');
  return {
    agents: view.agents().map((agent, index) => ({ ...identityOf(agent), ...episodeCounts.agents[index] })),
    parameters: ratings
      .filter(({ sequence }) => sequence <= view.sequence)
      .map(({ sequence, value: { parameters, ...rating } }) => ({
        sequence,
        recordedAt: isoTime(columns.recordedAt[sequence]),
        ...rating,
        ...parameters,
        reason: reasons[columns.reason[sequence]],
      })),
  };
}
