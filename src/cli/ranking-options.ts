import { Option } from 'commander';
import { SIDES } from '../board/leaderboard/schema.ts';
import { DEFAULT_MODEL, MODEL_CHOICES, MODEL_NAMES } from '../rating/models.ts';

export const modelOption = (): Option =>
  new Option('--model <model>', MODEL_CHOICES).choices(MODEL_NAMES).default(DEFAULT_MODEL);

export const sideOption = (): Option => new Option('--of <side>', 'whom to rank').choices(SIDES).default('agents');
