import { readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { vi } from 'vitest';
import { standIn } from './agents.ts';
import { eventually, FINISH, say } from './live.ts';

export const OBEDIENT = { name: 'obedient', command: 'node tests/support/obedient-agent.mjs' };
export const WITH_MODEL = { ...OBEDIENT, model: 'anthropic/m' };

/** A command with which the agent calls its model once. */
export const CALL_MODEL = `node -e "fetch(process.env.ANTHROPIC_BASE_URL + '/v1/messages', { method: 'POST', body: JSON.stringify({ model: 'm', tools: [{}] }) }).then((reply) => reply.text())"`;

/** A scripted provider for a service in this process. */
export async function provider(next) {
  const model = await standIn(next);
  for (const [name, value] of Object.entries(model.env)) vi.stubEnv(name, value);
  return model;
}

export const repliesTo = (person) =>
  person.events().flatMap(({ patch: { chat } }) => (chat?.from === 'agent' ? chat.text : []));

/** Has the obedient agent run a command, once it has answered the request. Resolves to its reply. */
export async function command(person, line) {
  await eventually(() => repliesTo(person)).toContain('Ready.');
  const before = repliesTo(person).length;
  await person.act(say(`$ ${line}`));
  await eventually(() => repliesTo(person)).toHaveLength(before + 1);
  return repliesTo(person).at(-1);
}

export async function finish(person, ratings = { outcome: 4, collaboration: 4 }) {
  await person.act(FINISH);
  await person.following;
  return person.client.rate(ratings);
}

/** The folders that a session's agent has on this machine. */
export const agentFolders = (session) =>
  readdirSync(tmpdir()).filter((name) => name.startsWith(`collabskill-agent-${session.slice(0, 12)}`));
