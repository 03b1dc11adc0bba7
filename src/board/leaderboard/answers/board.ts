import { z } from 'zod';
import {
  applicationsSwitch,
  assignmentSchema,
  boardKind,
  modelSchema,
  parametersSchema,
  visibility,
} from '../../ledger/board.ts';
import type { BoardView } from '../view.ts';
import { listReleases, releaseSummarySchema } from './releases.ts';

export const boardSchema = z
  .object({
    id: z.string(),
    title: z.string(),
    description: z.string(),
    kind: boardKind,
    visibility,
    applications: applicationsSwitch,
    rules: z.string(),
    model: modelSchema,
    assignment: assignmentSchema.optional(),
    parameters: parametersSchema,
    suite: z.string().optional().describe('The hash of the suite that it is tied to. It then has trials.'),
    releases: z.array(releaseSummarySchema).optional().describe('Newest first, if it has any.'),
    episodes: z.int().describe('The episodes that are rated.'),
    sequence: z.int(),
    hash: z.string(),
  })
  .meta({ id: 'Board' });

export type Board = z.output<typeof boardSchema>;

export function describeBoard(view: BoardView): Board {
  const { state } = view.ledger;
  const { sequence, hash } = state.head;
  return {
    ...view.settings,
    ...state.rating,
    suite: state.data.suite,
    releases: state.releases.length > 0 ? listReleases(view) : undefined,
    episodes: state.rated,
    sequence,
    hash: hash as string,
  };
}
