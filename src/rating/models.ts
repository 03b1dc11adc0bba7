import { compareAgents } from './calibrated/compare.ts';
import { type CalibratedOptions, canonicalForFit, fitCalibrated } from './calibrated/fit.ts';
import { normalCdf } from './calibrated/normal.ts';
import type { CalibratedFit, Caveat } from './calibrated/result.ts';
import { canonical } from './canonical.ts';
import type { Design } from './design.ts';
import { fitAgentSkills, fitPublished } from './published/information-form.ts';
import { observe } from './published/kalman.ts';
import type { Parameters } from './published/parameters.ts';
import {
  type AgentCovariance,
  agentSkills,
  differenceSd,
  type Posterior,
  type Skills,
  workerSkills,
} from './published/posterior.ts';
import type { Tallies } from './published/tallies.ts';
import { calibratedRefitter } from './robustness/calibrated-refitter.ts';
import { publishedRefitter } from './robustness/published-refitter.ts';
import type { Refitter } from './robustness/refitter.ts';

/** What a model has estimated, indexed like its input. It is plain data, so it can be sent between threads. */
export interface Fit {
  /** Shown with the leaderboard. */
  parameters: object;
  agents: Skills;
  /** May be left out unless it was asked for. */
  workers?: Skills;
  caveats: Caveat[];
}

/** How agents came to their workers and tasks. */
export const ASSIGNMENTS = ['chosen', 'random'] as const;
export type Assignment = (typeof ASSIGNMENTS)[number];

/** How the episodes came about, and what is wanted besides the agents' ratings. A model may skip the work for the rest. */
export interface FitOptions extends Pick<CalibratedOptions, 'assignment' | 'simulated'> {
  workers?: boolean;
  /** Agents will be compared, which takes their whole covariance. */
  pairs?: boolean;
}

/** How the site and the command line speak of a model. */
export interface ModelLabels {
  title: string;
  /** Names it in a list of choices. */
  summary: string;
  /** What μ means. It follows "its" for agents and "their" for workers. */
  mu: { agents: string; workers: string };
}

/** Keeps the agents' ratings exact one episode at a time, so that a new episode needs no refit. */
export interface LiveFilter<State = unknown, Result extends Fit = Fit> {
  /** The state after the tallied episodes. It is plain data, like a fit. */
  start(tallies: Tallies, parameters: Parameters): State;
  observe(state: State, agent: number, worker: number, score: number): void;
  read(state: State): { fit: Result; tallies: Tallies };
}

export interface RatingModel<Result extends Fit = Fit, FilterState = unknown> {
  labels: ModelLabels;
  /** A fit can take seconds. It then runs beside the other slow jobs, once for agents, workers and pairs together. */
  isSlow: boolean;
  fit(episodes: { design: Design; tallies: Tallies }, parameters: Parameters, options: FitOptions): Result;
  /** For a model that needs only the tallies. `rank` then keeps no episode in memory. */
  fitTallies?(tallies: Tallies, parameters: Parameters, options: FitOptions): Result;
  /** A model without one has its history replayed under its present fit. */
  liveFilter?: LiveFilter<FilterState, Result>;
  /** What replaying an entry and reading every agent's rating costs, in the paper's Kalman updates. */
  replayCost: number;
  /** Whether it reads the assignment and the episodes' days. */
  hasChoiceAndPractice: boolean;
  /** Ranks a design again without some of its rows, for the robustness checks. */
  refitter(design: Design, parameters: Parameters, calibrated: CalibratedFit): Refitter;
  /** Agent a's rating minus agent b's, from a fit made with `pairs`. */
  compare(fit: Result, a: number, b: number): { difference: number; sd: number; pBetter: number };
  /** Shown wherever pairs are. */
  pairsCaveat?: Caveat;
  /** For a model that can say how sure an agent's rank is. The ranges hold 95%. */
  certainty?(fit: Result, agent: number): { interval: [number, number]; rankRange: [number, number]; pFirst: number };
}

interface PublishedFit extends Fit {
  parameters: Parameters;
  joint?: AgentCovariance;
}

/** The published model's fit, from a posterior that the Kalman filter or the batch solver has reached. */
export function fitOfPosterior(posterior: Posterior, { workers, pairs }: FitOptions): PublishedFit {
  const { parameters, covariance, stride } = posterior;
  return {
    parameters,
    agents: agentSkills(posterior),
    workers: workers ? workerSkills(posterior) : undefined,
    joint: pairs ? { parameters, covariance, stride } : undefined,
    caveats: [],
  };
}

function fitTallies(tallies: Tallies, parameters: Parameters, options: FitOptions): PublishedFit {
  if (options.workers || options.pairs) return fitOfPosterior(fitPublished(tallies, parameters), options);
  return { parameters, agents: fitAgentSkills(tallies, parameters), caveats: [] };
}

/** The CollabSkill paper's model: `score = agent + worker + noise`, with fixed priors. */
const collabskill: RatingModel<PublishedFit, Posterior> = {
  labels: {
    title: 'Paper’s parameters',
    summary: 'the paper’s model, with its fixed priors',
    mu: {
      agents: 'estimated share of a team’s score, allowing for the people it worked with',
      workers: 'estimated share of a team’s score, allowing for the agents they worked with',
    },
  },
  isSlow: false,
  fit: ({ tallies }, parameters, options) => fitTallies(tallies, parameters, options),
  fitTallies,
  liveFilter: {
    start: fitPublished,
    observe,
    read: (posterior) => ({ fit: fitOfPosterior(posterior, {}), tallies: posterior.tallies }),
  },
  replayCost: 1,
  hasChoiceAndPractice: false,
  refitter: (design, parameters) => publishedRefitter(canonical(design).design, parameters),
  compare({ agents, joint }, a, b) {
    const [difference, sd] = [agents.mu[a] - agents.mu[b], differenceSd(joint as AgentCovariance, a, b)];
    return { difference, sd, pBetter: normalCdf(difference / sd) };
  },
  pairsCaveat: {
    code: 'overconfident',
    message:
      'These chances assume that scores have as little noise as beta says. The calibrated model learns the noise.',
  },
};

/** `score = intercept + agent + worker + task + choice + practice + noise`, with each term's variance learnt from the board. */
const calibrated = {
  labels: {
    title: 'Calibrated',
    summary: 'the model that learns its priors from the board',
    mu: {
      agents: 'expected score with an average worker on an average task',
      workers: 'expected score with an average agent on an average task',
    },
  },
  isSlow: true,
  fit: ({ design }, _, { assignment, simulated }) => fitCalibrated(design, { assignment, simulated }),
  replayCost: 12,
  hasChoiceAndPractice: true,
  refitter: (design, { k }, fit) => calibratedRefitter(canonicalForFit(design, fit.held.practice.length > 0), fit, k),
  compare: compareAgents,
  certainty: ({ agents }, agent) => ({
    interval: [agents.low[agent], agents.high[agent]],
    rankRange: [agents.best[agent], agents.worst[agent]],
    pFirst: agents.pFirst[agent],
  }),
} satisfies RatingModel<CalibratedFit>;

/** Every rating model, by the name that users choose it by. The library, API, commands and site all follow this table. */
export const MODELS = { calibrated, collabskill };

export type ModelName = keyof typeof MODELS;
export type FitOf<Name extends ModelName> = ReturnType<(typeof MODELS)[Name]['fit']>;

export const MODEL_NAMES = Object.keys(MODELS) as ModelName[];
export const DEFAULT_MODEL: ModelName = 'calibrated';
/** The only model that reads `mu0`, `sigma0` and `beta`. */
export const PAPER_MODEL: ModelName = 'collabskill';

/** The models' summaries as one phrase, for help texts. */
export const MODEL_CHOICES = MODEL_NAMES.map((name) => MODELS[name].labels.summary).join(', or ');

/** For code that works with any model. Pass a model only the fits that it made. */
export const modelNamed = (name: ModelName): RatingModel => MODELS[name];
