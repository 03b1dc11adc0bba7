import type { Environment, EnvironmentInfo } from './environment.ts';
import type { StartKernel } from './kernel.ts';

/** `cogym` reproduces Co-Gym's scores, quirks included. */
export const RULES = ['standard', 'cogym'] as const;

export type Rules = (typeof RULES)[number];

/** What an environment is made from: the values of flags, and its only access to the network and to other processes. */
export interface LoadOptions {
  cases?: string;
  data?: string;
  rules: Rules;
  /** The address of the arXiv API, if it is to be searched. */
  arxiv?: string;
  /** The path of the `samples` folder beside its code. */
  samples: string;
  fetch: typeof fetch;
  /** Rejects, saying what to install, if this machine cannot run Python safely. */
  sandbox(): Promise<StartKernel>;
}

/** An environment that can be listed before it is loaded. A user's module may export a function like `load`. */
export interface Manifest extends EnvironmentInfo {
  load(options: LoadOptions): Environment | Promise<Environment>;
}
