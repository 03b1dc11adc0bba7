import { z } from 'zod';
import type { ActEvent } from '../../gym/runtime/events.ts';
import { askJudge, type Judgement } from '../../llm/judgement.ts';
import { type Model, sections } from '../../llm/model.ts';
import type { Likert } from '../folders/stored-scores.ts';
import type { Round, SessionLog } from '../rounds/rounds.ts';
import { listActs, ONLY_EVIDENCE, quoted } from './quoting.ts';

const PROMPT_VERSION = 'progress-1';

const SYSTEM = `A person and an agent work on a task in rounds. You see what the person said, what happened next, and how
the person then reacted. Rate, as that person would, how far the round moved the work on:
1  not at all, or backwards
2  barely
3  enough to keep going
4  well
5  as well as could be hoped
${ONLY_EVIDENCE}`;

const schema = z.object({ explanation: z.string(), rating: z.int().min(1).max(5) });

/** Rates every round that a reply of the user closes, and in which something happened. */
export function rateProgress(log: SessionLog, rounds: Round[], judge: Model): Promise<Judgement<Likert[]>> {
  return askJudge(judge, PROMPT_VERSION, (ask) =>
    Promise.all(
      rounds.slice(0, -1).map(({ opening, acts }, at) => {
        if (acts.length === 0) return null;
        const prompt = sections({
          'The person said': opening.type === 'start' ? quoted(opening.query) : listActs([opening], log),
          'What happened': listActs(acts, log),
          'The person reacted': listActs([rounds[at + 1].opening as ActEvent], log),
        });
        return ask({ purpose: 'progress', system: SYSTEM, prompt, schema });
      }),
    ),
  );
}
