import { setTimeout as sleep } from 'node:timers/promises';
import { agentModel, type Step, serveAgentModel } from '../agent-model.ts';

export const [TURNS, COMMANDS] = [4, 4];
export const CALLS = TURNS * (COMMANDS + 1);

/** A model that has an agent write a few files in each turn, and takes `latencyMs` over each call. */
export async function serveScript(
  latencyMs: number,
): Promise<Awaited<ReturnType<typeof serveAgentModel>> & { checkPlayed(): void }> {
  const steps = Array.from(
    { length: CALLS },
    (_, call): Step =>
      call % (COMMANDS + 1) === COMMANDS
        ? { say: `That was step ${call}.` }
        : { run: `seq ${call}00 > part-${call}.txt` },
  );
  const model = agentModel(() => sleep(latencyMs, steps.shift()));
  return {
    ...(await serveAgentModel(model, 'made-up-key')),
    checkPlayed() {
      if (model.asked.length !== CALLS) throw new Error(`The agent made ${model.asked.length} calls, not ${CALLS}.`);
    },
  };
}
