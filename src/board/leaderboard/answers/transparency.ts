import { z } from 'zod';
import { isoTime } from '../../../core/time.ts';
import { parametersSchema } from '../../ledger/board.ts';
import { countsSchema, reasonsSchema } from '../jobs/episode-counts.ts';
import { identitySchema } from '../schema.ts';
import type { BoardView } from '../view.ts';

export const transparencySchema = z.object({
  agents: z.array(identitySchema.extend({ counts: countsSchema, reasons: reasonsSchema })),
  parameters: z
    .array(parametersSchema.extend({ sequence: z.int(), recordedAt: z.string(), reason: z.string().optional() }))
    .describe('Every setting that the board has had, oldest first.'),
});

export type Transparency = z.output<typeof transparencySchema>;

/** Everything that an operator or a vendor has done which could sway a rank. */
export async function answerTransparency(view: BoardView): Promise<Transparency> {
  const { columns, parameters, reasons } = view.data;
  const { value: episodeCounts } = await view.ask('episodeCounts');
  return {
    agents: view.agents().map((agent, index) => ({ ...agent, ...episodeCounts.agents[index] })),
    parameters: parameters
      .filter(({ sequence }) => sequence <= view.sequence)
      .map(({ sequence, value }) => ({
        sequence,
        recordedAt: isoTime(columns.recordedAt[sequence]),
        ...value,
        reason: reasons[columns.reason[sequence]],
      })),
  };
}
