import { Option } from 'commander';
import { SIDES } from '../board/leaderboard/schema.ts';
import { ASSIGNMENTS, MODEL_CHOICES, MODEL_NAMES } from '../rating/models.ts';

/** `otherwise` says in the help what holds without the option. */
export const modelOption = (otherwise: string): Option =>
  new Option('--model <model>', `${MODEL_CHOICES} (default: ${otherwise})`).choices(MODEL_NAMES);

export const assignmentOption = (otherwise: string): Option =>
  new Option('--assignment <how>', `how agents were matched with workers and tasks (default: ${otherwise})`).choices(
    ASSIGNMENTS,
  );

export const sideOption = (): Option =>
  new Option('--of <side>', 'which side to rank').choices(SIDES).default('agents');
