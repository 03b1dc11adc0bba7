import type { LogFormat } from '../../gym/simulation/session-files.ts';
import type { Selection } from '../../gym/simulation/simulate.ts';
import type { EnvironmentSettings } from '../../platform/environments.ts';
import type { JsonOption } from '../options.ts';
import type { ModelOptions } from './options.ts';

export const PERSONAS = ['passive', 'feedback', 'action', 'proactive', 'random'] as const;

export interface SimulateOptions extends EnvironmentSettings, ModelOptions, Selection, JsonOption {
  out: string;
  format: LogFormat;
  concurrency: number;
  seed: number;
  agent?: string[];
  agentCmd?: string;
  agentName?: string;
  user?: string;
  team?: string;
  model?: string;
  userModel?: string;
  persona?: (typeof PERSONAS)[number];
  showExample?: boolean;
  userControl?: boolean;
  maxSteps: number;
  deadline: number;
  idle: number;
  turnTaking?: boolean;
}
