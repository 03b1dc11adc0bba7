import { DEFAULT_MODEL, PAPER_MODEL } from '../../rating/models.ts';
import { type Parameters, PUBLISHED_PARAMETERS } from '../../rating/published/parameters.ts';
import type { BoardState } from './board-state.ts';
import type { LedgerEvent } from './entry.ts';

/** Of the study that a board belongs to, if any. */
export type StudyStatus = 'running' | 'closed' | undefined;

/** Whether the board's settings date from before the ledger recorded a model and an assignment. */
export const predatesModels = ({ rating }: BoardState): boolean => rating.assignment === undefined;

/** The entry that such a board is due. An operator's own parameters stay, and so does a closed study's record. */
export function planUpgrade(state: BoardState, study: StudyStatus): LedgerEvent[] {
  if (!predatesModels(state) || study === 'closed') return [];
  const { parameters } = state.rating;
  const wasSet =
    state.data.ratings.length > 1 ||
    Object.entries(PUBLISHED_PARAMETERS).some(([name, value]) => parameters[name as keyof Parameters] !== value);
  if (wasSet && !study) return [];
  const reason = [
    !wasSet && 'An upgrade of collabskill made the calibrated model the default.',
    study && 'A study assigns the agents on this board.',
  ];
  return [
    {
      type: 'parameters',
      parameters,
      model: wasSet ? PAPER_MODEL : DEFAULT_MODEL,
      assignment: study ? 'random' : 'chosen',
      reason: reason.filter(Boolean).join(' '),
    },
  ];
}
