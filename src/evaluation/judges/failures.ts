import { z } from 'zod';
import { type Ask, askJudge, type Judgement } from '../../llm/judgement.ts';
import { type Model, sections } from '../../llm/model.ts';
import type { SessionLog } from '../rounds/rounds.ts';
import { listActs, ONLY_EVIDENCE, quoted } from './quoting.ts';

const PROMPT_VERSION = 'failures-1';

const KINDS = {
  communication: 'it ignores a message, does not say what it did or will do, is unclear, or says too much',
  situationalAwareness: 'it loses track of what has been said or done, or of what its teammate is doing',
  planning: 'it skips a needed step, goes in circles, or stops before the work is done',
  environmentUse: 'it misuses an action, or writes what no result of its actions supports',
  personalisation: 'it does not find out or does not follow what this person wants',
};

export type FailureKind = keyof typeof KINDS;
export const FAILURE_KINDS = Object.keys(KINDS) as FailureKind[];

export interface AgentFailure {
  kind: FailureKind;
  explanation: string;
  /** The numbers of the events that show it. */
  events: number[];
}

const SYSTEM = `You review the log of a session in which an agent worked on a task. List the agent's clear failures, each
under one kind:
${FAILURE_KINDS.map((kind) => `- ${kind}: ${KINDS[kind]}`).join('\n')}
Explain each in a sentence, and cite the numbers of the events that show it. The results of searches are not in the log, so
do not guess at them. If the agent did nothing wrong, give an empty list.
${ONLY_EVIDENCE}`;

export const findFailures = (log: SessionLog, judge: Model): Promise<Judgement<AgentFailure[]>> =>
  askJudge(judge, PROMPT_VERSION, (ask) => failuresIn(log, ask));

/** A label must cite events that exist. A reply with one that does not is refused, and asked for again. */
async function failuresIn(log: SessionLog, ask: Ask): Promise<AgentFailure[]> {
  const acts = log.filter((event) => event.type === 'act');
  if (acts.length === 0) return [];
  const numbers = new Set([0, ...acts.map(({ index }) => index)]);
  const events = z
    .array(z.int())
    .refine((cited) => cited.length > 0 && cited.every((number) => numbers.has(number)), 'must cite events of the log');
  const schema = z.object({
    failures: z.array(z.object({ kind: z.enum(FAILURE_KINDS), explanation: z.string(), events })),
  });
  const prompt = sections({
    Task: quoted(log[0].description),
    Log: `0. request: ${quoted(log[0].query)}\n${listActs(acts, log)}`,
  });
  return (await ask({ purpose: 'failures', system: SYSTEM, prompt, schema })).failures;
}
