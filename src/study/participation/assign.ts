import pLimit from 'p-limit';
import type { Spread } from '../../rating/calibrated/result.ts';
import { EPISODES_TO_FIT, type PairingJob, pick } from '../../rating/pairing/choose-agent.ts';
import { type Random, seededRandom } from '../../rating/random.ts';
import { type Needs, timeNow } from '../studies/context.ts';
import type { StudyAgent } from '../studies/definition.ts';
import type { Participant, Records, Study } from '../studies/store.ts';
import { boardOf } from '../studies/study-board.ts';
import { canTake } from '../studies/study-tasks.ts';
import { type Match, offerFor } from './matching.ts';
import { assignmentId, atStage, movedOn, type Situation, situationOf } from './situation.ts';

/*
 * Choosing a task and an agent can take seconds on a large study, so it is done outside the transaction that saves
 * the choice, and its heavy part runs on a thread. The choice is made again if it is out of date by then.
 */

type Context = Needs<
  'store' | 'boards' | 'tasks' | 'occupations' | 'host' | 'runner' | 'assignmentQueues' | 'logFailure'
>;

/** How often a choice is made again because another node assigned first. After that it is valid, if not the best. */
const MOST_REPEATS = 2;
const PAIRING_TIMEOUT_MS = 30_000;

interface Choice extends Match {
  agent: StudyAgent;
}

/** Gives the worker their next task and agent, if one is left. With a task open, or asked twice at once, it adds none. */
export async function assignNext(context: Context, holder: Participant): Promise<void> {
  const asked = await situationOf(context.store, holder.id);
  if (asked.stage !== 'between') return atStage(context, holder, ['between', 'task'], async () => {});
  const spread = await spreadOf(context, asked.study);

  // One at a time, so that workers who arrive together see each other's assignments.
  const queue = context.assignmentQueues.get(holder.study) ?? pLimit(1);
  context.assignmentQueues.set(holder.study, queue);
  await queue(async () => {
    let repeats = 0;
    while (!(await tryToAssign(context, asked.worker, spread, repeats >= MOST_REPEATS))) repeats++;
  });
}

/** False if the choice went out of date before it could be saved. */
async function tryToAssign(
  context: Context,
  asker: Participant,
  spread: Spread | undefined,
  ignoresOtherNodes: boolean,
): Promise<boolean> {
  const { store } = context;
  const seen = await store.countAssignments(asker.study);
  const before = await situationOf(store, asker.id);
  const choice = before.stage === 'between' ? await choose(context, before, spread) : undefined;
  const current = choice && (await stillOnOffer(context, asker, choice));

  return atStage(context, asker, ['between', 'task'], async ({ worker, open }, records) => {
    if (open || !choice) return true;
    if (worker.assigned !== asker.assigned || worker.occupation !== asker.occupation) throw movedOn();
    if (!current || (!ignoresOtherNodes && (await records.countAssignments(worker.study)) !== seen)) return false;
    await save(records, worker, current, timeNow(context));
    return true;
  });
}

async function choose(context: Context, situation: Situation, spread?: Spread): Promise<Choice | undefined> {
  const { study, worker } = situation;
  const { matches, agents } = await offerFor(context, situation);
  if (matches.length === 0) return undefined;

  const isInformative = study.definition.pairing === 'informative' && agents.length > 1;
  const [uses, pages] = [new Map<string, number>(), [] as string[]];
  for await (const page of context.store.assignedEpisodes(study.id)) {
    for (const { task } of page) uses.set(task, (uses.get(task) ?? 0) + 1);
    if (isInformative) pages.push(JSON.stringify(page));
    await context.host.nextTurn();
  }

  const newSeed = (): number => Number.parseInt(context.host.randomHex(4), 16);
  const random = seededRandom(newSeed());
  const match = leastAssigned(matches, uses, random);
  const able = agents.filter((agent) => canTake(agent, match.task));
  const job = { agents: able.map(({ id }) => id), worker: worker.id, task: match.task.id, pages, spread };
  const best = isInformative ? await mostInformative(context, { ...job, seed: newSeed() }) : undefined;
  return { ...match, agent: able.find(({ id }) => id === best) ?? pick(able, random) };
}

/** Nothing if the thread fails. A random agent then serves: it teaches a little less, and biases nothing. */
async function mostInformative(context: Needs<'runner' | 'logFailure'>, job: PairingJob): Promise<string | undefined> {
  try {
    return (await context.runner('pairing', [job], AbortSignal.timeout(PAIRING_TIMEOUT_MS))).agent;
  } catch (error) {
    context.logFailure(error);
    return undefined;
  }
}

/** The SDs of the study's own board, which is fitted on a thread. Without them, pairing assumes typical ones. */
async function spreadOf(context: Needs<'boards' | 'logFailure'>, study: Study): Promise<Spread | undefined> {
  if (study.definition.pairing === 'random') return undefined;
  const view = await boardOf(context, study.id);
  if (view.ledger.state.rated < EPISODES_TO_FIT) return undefined;
  const spread = await view.fullFit().then(({ value }) => value.parameters, context.logFailure);
  return spread && spread.agentSd > 0 && spread.noiseSd > 0 ? spread : undefined;
}

function leastAssigned(matches: Match[], uses: Map<string, number>, random: Random): Match {
  const usesOf = ({ task }: Match): number => uses.get(task.id) ?? 0;
  const fewest = Math.min(...matches.map(usesOf));
  return pick(
    matches.filter((match) => usesOf(match) === fewest),
    random,
  );
}

/** The chosen task and agent as they are now. Nothing if the study has since closed, or lost either of them. */
async function stillOnOffer(context: Context, worker: Participant, choice: Choice): Promise<Choice | undefined> {
  const task = await context.tasks.get(choice.task.id);
  const { matches, agents } = await offerFor(context, await situationOf(context.store, worker.id), [task]);
  const [match] = matches;
  const agent = agents.find(({ id }) => id === choice.agent.id);
  return match && agent && canTake(agent, match.task) ? { ...match, agent } : undefined;
}

async function save(records: Records, worker: Participant, choice: Choice, now: string): Promise<void> {
  const { task, agent, match, occupation } = choice;
  const isHosted = Boolean(agent.hosted);
  const [position, isLive] = [worker.assigned + 1, isHosted || task.live !== undefined];
  await records.participants.save({ ...worker, assigned: position, hasLiveTasks: worker.hasLiveTasks || isLive });
  await records.assignments.save({
    id: assignmentId(worker.id, position),
    study: worker.study,
    participant: worker.id,
    position,
    state: 'open',
    agent: agent.id,
    task: task.id,
    taskVersion: task.version,
    match,
    occupation,
    sector: task.sector ?? undefined,
    isLive,
    ...(isHosted && { isHosted }),
    uploads: [],
    assignedAt: now,
    activeAt: now,
  });
}
