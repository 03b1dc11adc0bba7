import { delimiter, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { agentModel, serveAgentModel } from '../../scripts/agent-model.ts';
import { agentsFolder } from './prerequisites.ts';

/** Made up. */
export const KEY = 'CANARY-key';

/** A PATH that has the real agents. */
export const agentsPath = () => [join(agentsFolder, 'bin'), process.env.PATH].join(delimiter);

/** A scripted provider on loopback, which stops with the test. */
export async function standIn(next = () => ({ say: 'A reply from the model.' })) {
  const model = agentModel(next);
  const server = await serveAgentModel(model, KEY);
  onTestFinished(server.close);
  return { ...model, ...server };
}
