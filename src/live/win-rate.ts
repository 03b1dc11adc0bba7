import { z } from 'zod';
import { groupByCase, PREFERENCES, RANGES } from '../evaluation/metrics/cases.ts';
import { estimateMean, type MeanEstimate } from '../rating/mean-interval.ts';
import { summaryOf } from './results.ts';
import type { Preference } from './schema.ts';
import type { SessionWithProblem } from './store.ts';

const PAGE = 200;

const tallySchema = z.object({
  team: z.int().describe("Choices of the team's result."),
  tie: z.int(),
  autonomous: z.int().describe('Choices of the result of the agent alone.'),
  winRate: z.number().describe("The team's share of the choices. A tie is half a win."),
  interval: z.array(z.number()).length(2).describe('95%. Sessions on one case count as one observation.'),
});

export const winRatesSchema = z.object({
  all: tallySchema.nullable().describe('Null until somebody has chosen.'),
  agents: z.array(tallySchema.extend({ agent: z.string() })).describe('The highest win rate first.'),
});

interface Choice {
  agent: string;
  caseId: string;
  preferred: Preference;
}

interface Sessions {
  list(limit: number, after?: string): Promise<SessionWithProblem[]>;
}

/** The blind choices of every live session, counted as `evaluate` counts those of a run. */
export async function winRates(sessions: Sessions): Promise<z.output<typeof winRatesSchema>> {
  const choices = await choicesIn(sessions);
  const agents = [...new Set(choices.map(({ agent }) => agent))]
    .sort()
    .map((agent) => ({ agent, ...tally(choices.filter((choice) => choice.agent === agent)) }));
  return { all: choices.length > 0 ? tally(choices) : null, agents: agents.sort((a, b) => b.winRate - a.winRate) };
}

async function choicesIn(sessions: Sessions): Promise<Choice[]> {
  const choices: Choice[] = [];
  for (let page = await sessions.list(PAGE); ; page = await sessions.list(PAGE, page[PAGE - 1].id)) {
    for (const { id, agent, task, bankTask, case: number, preferred } of page.map(summaryOf)) {
      // A person's own request is a case of its own.
      const caseId = bankTask ?? (number === null ? id : `${task} ${number}`);
      if (preferred) choices.push({ agent, caseId, preferred });
    }
    if (page.length < PAGE) return choices;
  }
}

function tally(choices: Choice[]): z.output<typeof tallySchema> {
  const countOf = (wanted: Preference): number => choices.filter(({ preferred }) => preferred === wanted).length;
  const estimate = estimateMean(groupByCase(choices), ({ preferred }) => PREFERENCES[preferred], RANGES.unit);
  const { value: winRate, interval } = estimate as MeanEstimate;
  return { team: countOf('team'), tie: countOf('tie'), autonomous: countOf('autonomous'), winRate, interval };
}
