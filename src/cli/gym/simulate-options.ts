import type { Selection } from '../../gym/simulation/selection.ts';
import type { LogFormat } from '../../gym/simulation/session-files.ts';
import type { JsonOption } from '../options.ts';
import type { TaskSettings } from './open-task.ts';
import type { ModelOptions, RubricOptions } from './options.ts';

export const PERSONAS = ['passive', 'feedback', 'action', 'proactive', 'random'] as const;

/** For `--user`: the environment's own user, who needs no model. */
export const SCRIPTED_USER = 'scripted';

export interface SimulateOptions extends TaskSettings, ModelOptions, RubricOptions, Selection, JsonOption {
  out: string;
  format: LogFormat;
  concurrency: number;
  seed: number;
  agent?: string[];
  agentCmd?: string;
  agentAcp?: string;
  agentMount?: string[];
  agentTokens?: number;
  agentName?: string;
  user?: string;
  team?: string;
  model?: string;
  /** Null keeps a user from taking the agent's model. */
  userModel?: string | null;
  /** One of `PERSONAS`, or a description of the person. */
  persona?: string;
  showExample?: boolean;
  userControl?: boolean;
  maxSteps: number;
  deadline: number;
  idle: number;
  turnTaking?: boolean;
}
