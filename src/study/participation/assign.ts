import { type Random, seededRandom } from '../../rating/random.ts';
import { chooseAgent, EPISODES_TO_FIT, pick } from '../pairing/choose-agent.ts';
import type { AssignedEpisode, Spread } from '../pairing/information.ts';
import { type Needs, timeNow } from '../studies/context.ts';
import type { Participant, Study } from '../studies/store.ts';
import { boardOf } from '../studies/study-board.ts';
import { canTake } from '../studies/study-tasks.ts';
import { type Match, offerFor } from './matching.ts';
import { assignmentId, atStage, movedOn, situationOf } from './situation.ts';

/** Gives the worker their next task and agent, if one is left. With a task open, or asked twice at once, it adds none. */
export async function assignNext(
  context: Needs<'store' | 'boards' | 'tasks' | 'occupations' | 'host'>,
  holder: Participant,
): Promise<void> {
  const before = await situationOf(context.store, holder.id);
  const { matches, agents } = await offerFor(context, before);
  const spread = await spreadOf(context, before.study);
  const random = seededRandom(Number.parseInt(context.host.randomHex(4), 16));

  await atStage(context, holder, ['between', 'task'], async ({ study, worker, open }, records) => {
    if (open || matches.length === 0) return;
    if (worker.assigned !== before.worker.assigned || worker.occupation !== before.worker.occupation) throw movedOn();
    // Read in the transaction, so that workers who arrive together see each other's assignments.
    const history = await records.assignedEpisodes(study.id);
    const { task, match, occupation } = leastAssigned(matches, history, random);
    const able = agents.filter((agent) => canTake(agent, task)).map(({ id }) => id);
    const { pairing } = study.definition;
    const agent = chooseAgent({ pairing, agents: able, worker: worker.id, task: task.id, history, spread }, random);

    const isHosted = agents.some(({ id, hosted }) => id === agent && hosted);
    const [position, now, isLive] = [worker.assigned + 1, timeNow(context), isHosted || task.live !== undefined];
    await records.participants.save({ ...worker, assigned: position, hasLiveTasks: worker.hasLiveTasks || isLive });
    await records.assignments.save({
      id: assignmentId(worker.id, position),
      study: study.id,
      participant: worker.id,
      position,
      state: 'open',
      agent,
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
  });
}

async function spreadOf(context: Needs<'boards'>, { id, definition }: Study): Promise<Spread | undefined> {
  const view = await boardOf(context, id);
  if (definition.pairing === 'random' || view.ledger.state.rated < EPISODES_TO_FIT) return undefined;
  const spread = (await view.standings({ model: 'calibrated' })).value.fit?.parameters;
  return spread && spread.agentSd > 0 && spread.noiseSd > 0 ? spread : undefined;
}

function leastAssigned(matches: Match[], history: AssignedEpisode[], random: Random): Match {
  const uses = new Map<string, number>();
  for (const { task } of history) uses.set(task, (uses.get(task) ?? 0) + 1);
  const usesOf = ({ task }: Match): number => uses.get(task.id) ?? 0;
  const fewest = Math.min(...matches.map(usesOf));
  return pick(
    matches.filter((match) => usesOf(match) === fewest),
    random,
  );
}
