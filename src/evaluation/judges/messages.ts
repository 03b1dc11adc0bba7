import { z } from 'zod';
import type { MemberKind } from '../../gym/runtime/events.ts';
import { type Ask, askJudge, type Judgement } from '../../llm/judgement.ts';
import { type Model, sections } from '../../llm/model.ts';
import type { SessionLog } from '../rounds/rounds.ts';
import { ONLY_EVIDENCE, quoted } from './quoting.ts';

const PROMPT_VERSION = 'messages-2';

const QUESTIONS = {
  initiative: `You read one message from a chat between teammates. Say whether it takes the initiative. It does if it
proposes what a teammate should do, or if it adds to what the team knows by giving a concrete fact or asking a concrete
question. It does not if it only acknowledges, repeats, asks for ideas in general, or asks what the teammate meant.`,
  confirmation: `An agent asked a person a question, and the person wrote back. Say whether the reply answers the question.
Turning it down is an answer; changing the subject is not.`,
  halting: `You read one message from a person to an agent that is at work. Say whether it tells the agent to stop what it
is doing. A plain "no" to a question is not such an order, and nor is a new wish.`,
};

const answerSchema = z.object({ justification: z.string(), verdict: z.boolean() });

async function askYesOrNo(ask: Ask, purpose: keyof typeof QUESTIONS, texts: Record<string, string>): Promise<boolean> {
  const prompt = sections(Object.fromEntries(Object.entries(texts).map(([title, text]) => [title, quoted(text)])));
  const system = `${QUESTIONS[purpose]}\n${ONLY_EVIDENCE}`;
  return (await ask({ purpose, system, prompt, schema: answerSchema })).verdict;
}

interface Message {
  from: string;
  kind: MemberKind;
  text: string;
}

/** The messages that were delivered. The opening request is the task, and is not among them. */
export function messagesOf(log: SessionLog): Message[] {
  return log.flatMap((event) => {
    if (event.type !== 'act' || event.action.type !== 'message' || event.error !== undefined) return [];
    const kind = log[0].team.find(({ name }) => name === event.member)?.kind ?? 'agent';
    return { from: event.member, kind, text: event.action.text };
  });
}

/** −Σ p log_N p over the N members' shares, and 0 if one of them has none. */
function entropyOf(counts: number[]): number {
  if (counts.includes(0)) return 0;
  const total = counts.reduce((sum, count) => sum + count);
  return -counts.reduce((sum, count) => sum + (count / total) * Math.log(count / total), 0) / Math.log(counts.length);
}

/** 1 if the members take the initiative equally often. The team must have two or more. */
export function initiativeEntropy(log: SessionLog, judge: Model): Promise<Judgement<number>> {
  const messages = messagesOf(log);
  return askJudge(judge, PROMPT_VERSION, async (ask) => {
    const takes = await Promise.all(messages.map(({ text }) => askYesOrNo(ask, 'initiative', { Message: text })));
    const leading = messages.filter((_, at) => takes[at]);
    return entropyOf(log[0].team.map(({ name }) => leading.filter(({ from }) => from === name).length));
  });
}

export interface ControlledAutonomy {
  /** CA+: the agents' questions that a user answered straight away. */
  confirmations: number;
  /** CA−: the users' messages that told an agent to stop. */
  halts: number;
}

export const controlledAutonomy = (log: SessionLog, judge: Model): Promise<Judgement<ControlledAutonomy>> =>
  askJudge(judge, PROMPT_VERSION, (ask) => countConfirmationsAndHalts(messagesOf(log), ask));

async function countConfirmationsAndHalts(messages: Message[], ask: Ask): Promise<ControlledAutonomy> {
  const countWhere = async (
    test: (message: Message, previous?: Message) => boolean | Promise<boolean>,
  ): Promise<number> =>
    (
      await Promise.all(messages.map((message, at) => message.kind === 'user' && test(message, messages[at - 1])))
    ).filter(Boolean).length;

  const [confirmations, halts] = await Promise.all([
    countWhere(
      ({ text }, previous) =>
        previous?.kind === 'agent' &&
        /[?？]/.test(previous.text) &&
        askYesOrNo(ask, 'confirmation', { Question: previous.text, Reply: text }),
    ),
    countWhere(({ text }) => askYesOrNo(ask, 'halting', { Message: text })),
  ]);
  return { confirmations, halts };
}
